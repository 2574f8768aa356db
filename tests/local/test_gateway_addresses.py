"""What a Function behind the gateway takes its address to be."""

import pytest

from reconciler.local.gateway_headers import forwarding_headers
from tests.local.harness import function, inline
from tests.runtimes.frameworks import APPLICATIONS


@pytest.mark.parametrize(("name", "root"), [("ASGI", "/shop"), ("Node.js http", "")])
def test_by_each_way_in(laptop, name, root):
    application = APPLICATIONS[name]
    source, routes = inline(application.files), [{"host": "shop.test"}]
    spec = {"signature": application.signature, "routes": routes}
    run = laptop.run(function("shop", source, application.language, **spec))
    run.serving("shop")
    routed = {"Host": "shop.test", "X-Forwarded-Proto": "https", "X-Forwarded-For": "192.0.2.1"}
    stripped = {"X-Forwarded-Prefix": "/api"}

    def redirect(path, headers=None):
        return run.call(f"{path}/go?to=/login", headers=headers).headers["Location"]

    assert run.call("/shop/a").json["url"] == f"http://127.0.0.1:{run.ports[0]}{root}/a"
    seen = run.call("/a", headers=routed | stripped).json
    assert seen == {"url": "https://shop.test/a", "client": "127.0.0.1"}
    assert redirect("/shop") == "/shop/login"
    assert redirect("/shop", stripped) == "/api/shop/login"
    assert redirect("", routed) == "/login"
    assert redirect("", routed | stripped) == "/api/login"


@pytest.mark.parametrize(
    ("peer", "chain"), [("192.0.2.9", "192.0.2.1, 192.0.2.9"), ("127.0.0.1", None), ("::1", None)]
)
def test_a_caller_from_another_machine_cannot_pass_for_a_proxy_on_this_one(peer, chain):
    added = forwarding_headers({"X-Forwarded-For": "192.0.2.1"}, peer, "/shop")

    assert added.get("X-Forwarded-For") == chain
