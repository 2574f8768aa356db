"""Pull requests on a real Gitea become previews on a real API server, by webhooks alone."""

import contextlib
import html
import json
import re

import pytest
import urllib3

from reconciler.api.sets.status import PreviewFunction, PreviewStatus
from reconciler.engine.sets.previews.reports import comment_of
from tests.cli.harness import Gitfn
from tests.e2e.functions import secret, webhook_secret
from tests.kube import FUNCTION, FUNCTION_SET, SECRET, condition
from tests.local.harness import Laptop, runtime_libraries
from tests.previews.gitea_pulls import GiteaPulls
from tests.servers.traefik import INGRESS
from tests.sets.shop import OnCluster, by_variables, folder, function_set
from tests.waiting import eventually

DATABASE = {"name": "DB", "valueFrom": {"secretKeyRef": {"name": "production", "key": "url"}}}
PRODUCTION = {
    "env": [DATABASE],
    "schedules": [{"name": "nightly", "cron": "0 3 * * *"}],
    "routes": [{"host": "api.example.com", "profile": "sso"}],
}
NEEDS = {"functions/orders/requirements.txt": "left-pad\n"}


class PreviewedShop(OnCluster):
    def start(self, new_controller, gitea, git_fields=(), **previews):
        hosts, profiles = (
            {"api.example.com": [self.namespace]},
            {"sso": {"example.com/login": "on"}},
        )
        routes = {"domain": "fn.test", "hosts": hosts, "profiles": profiles}
        self.controller = new_controller(routes=routes).start()
        self.pulls = GiteaPulls(gitea, self.repository)
        self.kube.create(secret("api", {"token": self.pulls.narrow_token()}), self.namespace)
        self.kube.create(webhook_secret("hook", "hook-token"), self.namespace)
        self.pulls.add_webhook(f"{self.controller.url}/hooks/{self.namespace}/hook", "hook-token")
        first = self.push(folder("orders", **PRODUCTION) | NEEDS | folder("prices"))
        self.create(
            git_fields={"interval": "1h", **dict(git_fields)},
            allowed={"secrets": ["production"], "hosts": ["api.example.com"], "profiles": ["sso"]},
            previews={"provider": "gitea", "secretName": "api", **previews},
        )
        self.settles(first)

    def previews(self):
        found = self.kube.list(*FUNCTION, self.namespace, labels="gitfn.dev/preview")
        return {each["metadata"]["name"] for each in found}

    def listing_is(self, reason):
        return eventually(lambda: condition(self.get(), "Previews").get("reason") == reason)


@pytest.fixture
def shop(gitea, kube, namespace, node):
    node.outcome = by_variables
    return PreviewedShop(gitea.create(private=False), kube, namespace)


def test_a_preview_follows_its_request_and_gets_nothing_of_production(
    shop, new_controller, gitea, kube, namespace
):
    kube.create(secret("serverless-package-registry-config", {".npmrc": ""}), namespace)
    shop.start(new_controller, gitea)
    without_login = PRODUCTION | {"routes": [{}]}
    pull = shop.pulls.open("work", folder("orders", "TWO", **without_login))
    name, url = "orders-pr-1", f"http://orders-pr-1.{namespace}.fn.test"
    pull.comment_says(": Ready**", f"| `{name}` | Ready | {url} |", "env DB", "packageRegistry")
    assert shop.answers(name, "TWO")
    assert shop.answers("orders", "ONE")

    spec, template = shop.function(name)["spec"], shop.app(name).template
    assert (spec["routes"], spec["sleepAfter"]) == ([{"profile": "sso"}], "10m")
    assert "schedules" not in spec
    assert template["metadata"]["labels"]["gitfn.dev/preview"] == "1"
    assert template["spec"]["automountServiceAccountToken"] is False
    assert shop.app("orders").template["spec"]["automountServiceAccountToken"] is False
    for credential in ('"production"', "serverless-package-registry-config", "PUBLISHER"):
        assert credential in json.dumps(shop.app("orders").template)
        assert credential not in json.dumps(template)

    # The request is now behind in `prices`, which it does not change.
    shop.settles(shop.push(folder("prices", "TWO")))
    broken = pull.push(folder("orders", "THREE", needs="`@everyone`", **PRODUCTION))
    pull.comment_says(f"{broken[:7]}: Failed**", "KeyError")
    shop.says("True", "Serving")
    mended = pull.push(folder("orders", "FOUR") | folder("tax", routes=[{}]))
    pull.comment_says(f"{mended[:7]}: Ready**", "| `tax-pr-1` | Ready |  | `It has no route")
    assert shop.previews() == {name, "tax-pr-1"}
    assert set(shop.rows()) == {"functions/orders", "functions/prices"}

    unloadable = {"name": "orders", "spec": {"env": []}}
    shop.edit(previews={"overrides": [unloadable]})
    pull.comment_says(f"{mended[:7]}: Failed**", "The edit of env in the set's overrides failed")
    shop.serves(name, "FOUR")
    assert shop.function(name)["status"]["revisions"][0]["edit"]["manager"]
    shop.edit(previews={"overrides": None})
    pull.comment_says(f"{mended[:7]}: Ready**")

    shop.edit(previews={"allowed": {"packageRegistry": True, "serviceAccountToken": True}})
    eventually(lambda: "serverless-package-registry-config" in json.dumps(shop.app(name).template))
    assert "automountServiceAccountToken" not in shop.app(name).template["spec"]

    # Neither a restart nor a token that is refused takes a preview away.
    shop.controller.stop()
    pull.unlabel()
    kube.apply(secret("api", {"token": "CANARY-revoked"}), namespace)
    shop.controller.start()
    shop.listing_is("AuthenticationFailed")
    assert shop.previews() == {name, "tax-pr-1"}
    assert "CANARY" not in json.dumps(shop.get()) + shop.controller.output

    kube.apply(secret("api", {"token": gitea.token}), namespace)
    pull.comment_says(": Removed**", "no longer has the label")
    eventually(lambda: not shop.status["previews"] and len(kube.list(*INGRESS, namespace)) == 1)
    assert shop.previews() == set()


def test_who_gets_no_preview_and_who_waits(shop, new_controller, gitea, kube, namespace):
    kube.create(secret("statuses", {"token": gitea.token}), namespace)
    statuses = {"commitStatus": {"provider": "gitea", "secretName": "statuses"}}
    shop.start(new_controller, gitea, statuses, max=1)
    pulls, change = shop.pulls, folder("prices", "TWO")
    pulls.open_without_a_branch(change).comment_says("Skipped", "fork")
    pulls.open("docs", {"README.md": "Hello"}).comment_says("Skipped", "no Function")
    first = pulls.open("first", change)
    first.comment_says(": Ready**")
    second = pulls.open("second", {"functions/prices/function.yaml": "kind: [", **folder("tax")})
    second.comment_says("Skipped", "previews.max is 1")
    assert shop.previews() == {f"prices-pr-{first.number}"}

    head = shop.repository.clone.git("rev-parse", "first")
    eventually(lambda: {it["status"] for it in shop.repository.statuses(head)} == {"pending"})
    first.close()
    first.comment_says("Removed", "closed")
    eventually(lambda: shop.repository.statuses(head)[-1]["status"] == "success")
    second.comment_says(": Failed**", "functions/prices/function.yaml: ", "| Ready |")
    assert shop.previews() == {f"tax-pr-{second.number}"}

    kube.delete(*SECRET, "api", namespace)
    shop.listing_is("SecretNotFound")
    assert shop.previews() == {f"tax-pr-{second.number}"}
    kube.patch(*FUNCTION_SET, "shop", namespace, {"spec": {"previews": None}})
    eventually(lambda: not (shop.previews() or condition(shop.get(), "Previews")))
    shop.says("True", "Serving")


def test_gitea_shows_an_error_as_it_was_written(gitea):
    text = r"`a | b` \| ``@gitea`` <b> [link](https://example.com)`"
    row = PreviewFunction(name="orders", state="Failed", message=text)
    comment = comment_of("a", "b", PreviewStatus(number=1, state="Failed", functions=(row,)))

    page = urllib3.request(
        "POST",
        f"{gitea.url}/api/v1/markdown",
        json={"Text": comment, "Mode": "comment"},
        headers={"Authorization": f"token {gitea.token}"},
    ).data.decode()

    assert html.unescape(re.findall("<td><code[^>]*>(.*)</code></td>", page)[-1]) == text


def test_gitfn_run_serves_a_preview_too(gitea, tmp_path):
    repository = gitea.create(private=False)
    repository.commit(folder("orders", routes=[{}]))
    pull = GiteaPulls(gitea, repository).open("work", folder("orders", "TWO"))
    shop = function_set(repository, previews={"provider": "gitea", "secretName": "api"})
    with contextlib.closing(Laptop(tmp_path, runtime_libraries())) as laptop:
        run = laptop.run(shop, secret("api", {"token": gitea.token}))
        host = f"orders-pr-1.localhost:{run.ports[0]}"

        pull.comment_says(": Ready**", f"| http://{host} |")
        assert run.call("/", headers={"Host": host}).text == "TWO"
        run.answers("orders", "ONE")
        shown = Gitfn({"XDG_STATE_HOME": laptop.env["XDG_STATE_HOME"]})(
            "describe set/shop --local"
        ).stdout
        assert re.search(rf"1 +orders-pr-1 +Ready +http://{host}", shown)
