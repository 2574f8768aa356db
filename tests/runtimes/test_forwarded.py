"""A server shows its metrics only to those who call it directly."""

import itertools

PROXIES = ("Forwarded", "X-Forwarded-For", "x-forwarded-host", "X-Real-IP")
SPELLINGS = ("/metrics", "/metrics?report=calls", "/METRICS/", "/%6Detrics", "//metrics")


def test_a_forwarded_request_gets_no_metrics(server):
    for header, path in itertools.product(PROXIES, SPELLINGS):
        text = server.call(path, headers={header: "192.0.2.1"}).text
        assert "# TYPE" not in text
        assert "inFlight" not in text
    assert server.call("/metrics", headers={"Forwarded": ""}).status == 404
    assert server.call("/healthz", headers={"Forwarded": "for=192.0.2.1"}).status == 200
    assert "# TYPE" in server.call("/metrics", headers={"X-Forwarded-Proto": "http"}).text
