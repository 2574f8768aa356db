"""Work after a reply, when a real kubelet stops its pod."""

from tests.e2e.functions import wait_for
from tests.local.harness import inline

HANDLER = """
import asyncio

async def main(scope, receive, send):
    if scope["type"] == "http":
        await send({"type": "http.response.start", "status": 202})
        await send({"type": "http.response.body"})
        await asyncio.sleep(3600 if scope["path"] == "/work" else 0)
"""


def test_work_that_the_drain_limit_cuts_off_is_one_warning(deploy):
    limit = [{"name": "FUNC_TIMEOUT", "value": "2"}]
    function = deploy(inline({"handler.py": HANDLER}), env=limit)
    function.wait_for_condition("Ready")
    (pod,) = function.pod_names()
    wait_for(lambda: function.call("/work").status == 202)

    function.annotate("gitfn.dev/restart-requested-at", "now")

    function.wait_for_warning(f"Pod {pod}: work was cut off 2 s into the drain")
    function.wait_until_old_pods_are_gone()
    function.wait_for_condition("Ready")
    assert [event["reason"] for event in function.events()].count("WorkCutOff") == 1
