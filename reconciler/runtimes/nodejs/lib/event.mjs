// The `event` argument of a handler.
import {
  STRUCTURED,
  contentTypeOf,
  emitCloudEvent,
  publish,
  readCloudEvent,
} from './cloud-events.mjs';

const ATTRIBUTES = 'type source id specversion time eventtypeversion datacontenttype'.split(' ');

export function buildEvent(request, response, settings, tracing) {
  // After the time limit the reply is gone, and the handler runs on.
  const unlessSent = (change) => void (response.headersSent || change());
  const payload = readPayload(request);

  const event = {
    extensions: { request, response },
    get tracer() {
      return tracing.tracer;
    },
    setResponseHeader: (key, value) => unlessSent(() => response.set(key, value)),
    setResponseContentType: (type) => unlessSent(() => response.type(type)),
    setResponseStatus: (status) => unlessSent(() => response.status(status)),
    emitCloudEvent: (...emitted) => emitCloudEvent(settings, ...emitted),
    publishCloudEvent: (data) =>
      publish(settings, JSON.stringify(data), { 'Content-Type': STRUCTURED }),
    buildResponseCloudEvent: (id, type, data) => ({
      type,
      source: payload['ce-source'],
      eventtypeversion: payload['ce-eventtypeversion'],
      specversion: payload['ce-specversion'],
      id,
      data,
      datacontenttype: contentTypeOf(data),
    }),
  };
  return Object.assign(event, payload);
}

function readPayload(request) {
  const event = readCloudEvent(request);
  if (!event) {
    const hasData = (request.body ?? '') !== '' && !request.is('multipart/*');
    return hasData ? { data: request.body } : {};
  }
  const fields = Object.fromEntries(ATTRIBUTES.map((name) => [`ce-${name}`, event[name]]));
  fields['ce-time'] ??= new Date().toISOString();
  return event.data === undefined ? fields : { ...fields, data: event.data };
}
