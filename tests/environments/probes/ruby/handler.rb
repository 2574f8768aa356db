def main(event, context)
  request = event[:extensions][:request]
  case request.path
  when "/fail" then raise "CANARY"
  when "/unavailable" then [503, "busy"]
  when "/wait"
    begin
      "waited"
    ensure # which the time limit cannot cut short
      Thread.handle_interrupt(Object => :never) { sleep(0.01) until File.exist?(request.params["for"]) }
    end
  when "/created" then [201, { "X-Order" => "7" }, "made"]
  when "/split" then [200, { "X-Order" => "7\r\nX-Other: 8" }, ""]
  when "/nothing" then nil
  when "/names" then [200, request.params.keys]
  when "/event"
    { data: event[:data], id: event[:"event-id"], type: event[:"event-type"], time: event[:"event-time"],
      from: event[:"event-namespace"], runtime: context[:runtime], timeout: context[:timeout] }
  else "héllo"
  end
end
