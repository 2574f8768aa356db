"""`apply`, `get`, `delete` and `webhook`, which need only the API server."""

import base64
import json

import pytest
import yaml

from reconciler.kube.kinds import SERVICE
from tests.chart.helm import render
from tests.cli.harness import documents, inline, manifest, write
from tests.e2e.functions import git_source, secret
from tests.kube import FUNCTION, SECRET, SERVICE_ACCOUNT

SHORT_FORM = """\
apiVersion: serverless.kyma-project.io/v2alpha1
kind: Function
metadata: {name: hello}
spec:
  runtime: nodejs22
  resourceConfiguration: {profile: S}
  source:
    inline: "exports.main = () => 'Hello';"
"""
URL = "https://git.example.test/shop.git"


@pytest.fixture
def stored(kube, namespace):
    return lambda name: kube.get(*FUNCTION, name, namespace)


def test_apply_creates_updates_and_says_which(gitfn, kube, namespace):
    account = {"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": "shop"}}

    def apply(text):
        objects = manifest("orders", inline(text)), secret("db", {"url": "x"}), account
        return gitfn("apply -f -", stdin=documents(*objects)).stdout.splitlines()

    assert apply("one") == [
        "secret/db created",
        "serviceaccount/shop created",
        "function/orders created",
    ]
    assert [line.split()[1] for line in apply("one")] == ["unchanged"] * 3
    assert apply("two")[-1] == "function/orders configured"
    assert kube.get(*SERVICE_ACCOUNT, "shop", namespace)


def test_the_short_form_is_converted(gitfn, stored, home):
    write(home, {"hello.yaml": SHORT_FORM.replace("\n", "\r\n").encode("utf-16")})

    gitfn("apply -f hello.yaml")

    spec = stored("hello")["spec"]
    assert spec["source"] == {"inline": {"source": "exports.main = () => 'Hello';"}}
    assert spec["resourceConfiguration"] == {"function": {"profile": "S"}}


def test_a_reference_that_looks_like_a_number_stays_as_typed(gitfn, stored):
    text = documents(manifest("orders", git_source(URL))).replace("main", "1.10")

    assert "put it in quotes" in gitfn("apply -f -", stdin=text).stderr
    assert stored("orders")["spec"]["source"]["gitRepository"]["reference"] == "1.10"


def test_one_bad_document_stops_all(gitfn, stored, home):
    bad = manifest("tax", git_source(URL, baseDri="tax"))
    write(home, {"a.yaml": documents(manifest("orders", inline())), "b.yaml": documents(bad)})

    error = gitfn.fails("apply -f a.yaml b.yaml")

    assert "b.yaml: Function tax: spec.source.gitRepository.baseDri" in error
    assert "did you mean 'baseDir'?" in error
    assert stored("orders") is None


def test_a_path_on_this_machine_is_refused(gitfn):
    error = gitfn.fails("apply -f -", stdin=documents(manifest("orders", git_source("."))))

    assert "only 'gitfn run' can read" in error


def test_an_unknown_kind_fails_and_the_rest_is_applied(gitfn, stored):
    rule = {"apiVersion": "gateway.example.test/v1", "kind": "Rule", "metadata": {"name": "r"}}

    error = gitfn.fails("apply -f -", stdin=documents(rule, manifest("orders", inline())))

    assert "the cluster has no kind Rule" in error
    assert stored("orders")


def test_apply_replaces_the_spec_but_keeps_scale_and_suspension(gitfn, kube, namespace, stored):
    gitfn(f"deploy orders --git {URL} --runtime python312 -e A=1 --replicas 4 --no-wait")
    gitfn("suspend orders")

    gitfn("apply -f -", stdin=documents(manifest("orders", inline())))

    assert (
        stored("orders")["spec"] == manifest("orders", inline(), replicas=4, suspend=True)["spec"]
    )


@pytest.mark.parametrize("flag", ["--dry-run", "--dry-run=server"])
def test_a_dry_run_changes_nothing(gitfn, kube, namespace, home, flag):
    gitfn("apply -f -", stdin=documents(manifest("orders", inline())))
    write(home, {"f.yaml": documents(manifest("tax", inline()), secret("db", {})), "h.py": "x"})
    before = kube.list(*FUNCTION, namespace)

    for line in (
        "apply -f f.yaml",
        "deploy orders --replicas 3",
        "deploy new --from h.py",
        f"deploy private --git {URL} --runtime python312 --token-stdin",
        "delete orders",
        "sync orders",
        "suspend orders",
        "resume orders",
        "webhook create",
    ):
        assert "dry run)" in gitfn(line, flag, stdin="token").output

    assert kube.list(*FUNCTION, namespace) == before
    assert kube.list(*SECRET, namespace) == []


def test_what_get_prints_can_be_applied_again(gitfn, stored):
    original = manifest("orders", git_source(URL, reference="1234e56"), replicas=2)
    gitfn("apply -f -", stdin=documents(original).replace("1234e56", "'1234e56'"))
    printed = gitfn("get -o yaml").stdout
    gitfn("delete function/orders")

    assert yaml.safe_load(printed)["kind"] == "List"
    assert gitfn("apply -f -", stdin=printed).stderr == ""
    assert stored("orders")["spec"] == original["spec"]


def test_get_selects_and_hides_passwords(gitfn, kube, namespace):
    labelled = manifest("tax", git_source("https://ann:CANARY@git.example.test/shop.git"))
    labelled["metadata"]["labels"] = {"cli-test": namespace}
    gitfn("apply -f -", stdin=documents(manifest("orders", inline()), labelled))

    header, row = gitfn(f"get -A -l cli-test={namespace} -o wide").stdout.splitlines()

    cells = dict(zip(header.split(), row.split(), strict=True))
    assert (cells["NAMESPACE"], cells["NAME"], cells["FOLLOWS"]) == (namespace, "tax", "main")
    assert cells["URL"] == "https://***@git.example.test/shop.git"
    assert "CANARY" not in gitfn("describe tax").stdout
    assert gitfn.json("get orders")["metadata"]["name"] == "orders"


def test_a_missing_function_gets_a_hint(gitfn, kube, namespace):
    assert gitfn("get").stderr == f"No Functions in namespace {namespace}.\n"
    elsewhere = kube.new_namespace()
    kube.create(manifest("orders", inline()), namespace)
    kube.create(manifest(f"of-{elsewhere}", inline()), elsewhere)

    assert "Did you mean 'orders'?" in gitfn.fails("describe ordres")
    assert f"Try -n {elsewhere}." in gitfn.fails(f"logs of-{elsewhere}")
    assert "Leave that word out" in gitfn.fails("get functions")


def test_delete_takes_names_or_manifests_and_a_typo_stops_all(gitfn, stored, kube, namespace):
    text = documents(manifest("tax", inline()), secret("db", {}))
    gitfn("apply -f -", stdin=f"{text}---\n{documents(manifest('orders', inline()))}")

    gitfn.fails("delete orders txa")
    assert stored("orders")
    assert gitfn("delete orders txa --ignore-not-found").stdout == "function/orders deleted\n"
    assert gitfn("delete -f -", stdin=text).stdout == "function/tax deleted\nsecret/db deleted\n"
    assert kube.list(*FUNCTION, namespace) == kube.list(*SECRET, namespace) == []


def test_waiting_with_no_controller_says_so(gitfn):
    gitfn("apply -f -", stdin=documents(manifest("orders", inline())))

    assert "Is the controller running" in gitfn.fails("wait orders --timeout 0s")


def test_a_webhook_keeps_its_token_until_it_is_rotated(gitfn, kube, namespace):
    line = "webhook create --url https://gitfn.example.test/"

    hook = gitfn.json(line)

    made = kube.get(*SECRET, "gitfn-webhook", namespace)
    assert hook["url"] == f"https://gitfn.example.test/hooks/{namespace}/gitfn-webhook"
    assert made["metadata"]["labels"] == {"gitfn.dev/webhook": "true"}
    assert base64.b64decode(made["data"]["token"]).decode() == hook["token"]
    assert len(hook["token"]) == 64
    assert hook["token"] in gitfn(line).stdout
    assert gitfn.json(line, "--rotate")["token"] != hook["token"]


def test_a_webhook_does_not_take_over_another_secret(gitfn, kube, namespace):
    kube.create(secret("db", {"token": "CANARY"}), namespace)

    result = gitfn("webhook create db --url https://gitfn.example.test", code=1)

    assert "is not a webhook's" in result.stderr
    assert "CANARY" not in result.output


@pytest.mark.parametrize("tls", [{"tlsSecretName": "tls"}, {"scheme": "https"}])
def test_a_webhook_takes_its_address_from_the_charts_ingress(gitfn, kube, namespace, tls):
    kind = ("networking.k8s.io/v1", "Ingress")
    values = {"enabled": True, "host": "hooks.example.test"} | tls
    (ingress,) = render(namespace, ingress=values)["Ingress"]

    kube.create(ingress)
    alone = gitfn("webhook create push -o json")
    kube.create(ingress | {"metadata": ingress["metadata"] | {"name": "a-copy"}})
    error = gitfn.fails("webhook create second")

    for name in ("gitfn", "a-copy"):
        kube.delete(*kind, name, namespace)
    assert json.loads(alone.stdout)["url"] == f"https://hooks.example.test/hooks/{namespace}/push"
    assert f"Ingress {namespace}/gitfn" in alone.stderr
    assert f"{namespace}/a-copy, {namespace}/gitfn. Give the controller's address" in error
    assert kube.get(*SECRET, "second", namespace) is None


@pytest.mark.parametrize("verb", ["apply", "delete"])
@pytest.mark.parametrize(
    "metadata", [{"name": ".."}, {"name": "."}, {"name": "a", "namespace": ".."}]
)
def test_a_name_that_would_address_something_else_is_refused(gitfn, verb, metadata):
    text = documents({"apiVersion": "v1", "kind": "ServiceAccount", "metadata": metadata})

    assert 'may not be "." or ".."' in gitfn.fails(f"{verb} -f -", stdin=text)
    with pytest.raises(ValueError, match="may not be"):
        SERVICE.path(metadata.get("namespace"), metadata["name"])


def test_a_url_without_a_scheme_gets_advice(offline):
    source = {
        "gitRepository": {"url": "git.example.test/shop", "baseDir": "/", "reference": "main"}
    }

    assert "Put https://" in offline.fails("apply -f -", stdin=documents(manifest("a", source)))
