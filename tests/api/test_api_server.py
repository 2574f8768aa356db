"""A real API server with our CRDs agrees with the models."""

import json
import re
import subprocess

import pytest

from reconciler.api import crd
from reconciler.api.environment import parse_environment
from reconciler.api.function.spec import InvalidSpec, parse_function
from reconciler.api.manifests.reader import parse_manifests
from tests.api import cases
from tests.kube import CRD, FUNCTION, ApiError
from tests.servers.programs import require

CHECK_ONLY = {"dryRun": "All", "fieldValidation": "Strict"}


@pytest.fixture
def submit(kube):
    return lambda body: kube.create(body, "default", **CHECK_ONLY)


@pytest.fixture
def kubectl(control_plane, tmp_path):
    command = [require("kubectl"), f"--kubeconfig={control_plane.kubeconfig}"]
    return lambda *arguments, given="": subprocess.check_output(
        [*command, f"--cache-dir={tmp_path}", *arguments], input=given, text=True
    )


@pytest.mark.parametrize("case", cases.ACCEPTED)
def test_an_accepted_function_means_the_same_once_stored(submit, case):
    body = cases.function(cases.ACCEPTED[case])
    assert parse_function(submit(body)).spec == parse_function(body).spec


@pytest.mark.parametrize("case", cases.REFUSED)
def test_the_server_refuses_what_python_refuses(submit, case):
    spec, named = cases.REFUSED[case]
    with pytest.raises(ApiError, match=re.escape(named)) as caught:
        submit(cases.function(spec))
    assert caught.value.status in {400, 422}


@pytest.mark.parametrize("case", cases.UNUSABLE)
def test_what_only_a_controller_refuses_can_be_stored(submit, case):
    spec, named = cases.UNUSABLE[case]
    stored = submit(cases.function(spec))
    with pytest.raises(InvalidSpec, match=re.escape(named)):
        parse_function(stored)


@pytest.mark.parametrize("case", cases.ACCEPTED_ENVIRONMENTS)
def test_an_accepted_environment_is_stored_outside_any_namespace(submit, case):
    body = cases.ACCEPTED_ENVIRONMENTS[case] | {"metadata": {"name": "only-checked"}}
    stored = submit(body)
    assert parse_environment(stored).spec == parse_environment(body).spec
    assert "namespace" not in stored["metadata"]


@pytest.mark.parametrize("case", cases.REFUSED_ENVIRONMENTS)
def test_the_server_refuses_the_same_environments(submit, case):
    body, named = cases.REFUSED_ENVIRONMENTS[case]
    with pytest.raises(ApiError, match=re.escape(named)):
        submit(body)


def test_only_replicas_and_reference_are_filled_in(submit):
    stored = submit(cases.function())
    assert stored["spec"] == {"runtime": "python312", "replicas": 1, **cases.git(reference="HEAD")}


def test_a_new_function_does_not_look_reconciled(kube, namespace):
    kube.create(cases.function(), namespace)
    assert kube.get(*FUNCTION, "orders", namespace)["status"] == {"observedGeneration": -1}


def test_an_autoscaler_can_read_and_set_replicas(kube, namespace):
    kube.create(cases.function(), namespace)
    status = {"status": {"replicas": 1, "podSelector": "a=b"}}
    kube.patch(*FUNCTION, "orders", namespace, status, subresource="status")

    scale = kube.patch(
        *FUNCTION, "orders", namespace, {"spec": {"replicas": 0}}, subresource="scale"
    )

    assert scale["status"] == {"replicas": 1, "selector": "a=b"}
    assert parse_function(kube.get(*FUNCTION, "orders", namespace)).spec.replicas == 0


def test_kymas_status_is_kept_and_shown_in_the_columns(kube, kubectl, namespace):
    kube.create(cases.function(cases.git(reference="main")), namespace)
    place = {"baseDir": "/", "reference": "main", "commit": "a" * 40}
    states = {"ConfigurationReady": "True", "Running": "Unknown", "Ready": "False"}
    states["Proven"] = "Unknown"
    status = {
        "observedGeneration": 1,
        "conditions": [
            {"type": name, "status": state, "reason": f"Why{name}", "message": name}
            | {"lastTransitionTime": "2026-01-01T00:00:00Z"}
            for name, state in states.items()
        ],
        "gitRepository": {"url": cases.URL, **place},
        **place,
        "runtime": "python312",
        "runtimeImage": "localhost/python:1",
        "url": "https://orders.example.com",
        "phase": "Starting",
        "functionResourceProfile": "L",
        "functionAnnotations": {"a": "b"},
        "podSecurityContext": {"seccompProfile": {"type": "RuntimeDefault"}},
        "containerSecurityContext": {"capabilities": {"drop": ["ALL"]}},
    }
    stored = kube.patch(*FUNCTION, "orders", namespace, {"status": status}, subresource="status")
    assert stored["status"] == status

    header, cells = kubectl("get", "fn", "-n", namespace, "-o", "wide").splitlines()
    assert header.split()[-2:] == ["URL", "PHASE"]
    row = dict(zip(header.title().split(), cells.split(), strict=True))
    assert row.pop("Age")
    assert row == {
        "Name": "orders",
        "Phase": "Starting",
        "Configured": "True",
        "Running": "Unknown",
        "Runtime": "python312",
        "Version": "1",
        "Ready": "False",
        "Reference": "main",
        "Commit": "a" * 40,
        "Proven": "Unknown",
        "Reason": "WhyReady",
        "Message": "Ready",
        "Url": "https://orders.example.com",
    }


def test_the_crd_as_the_server_returns_it_is_not_outdated(kube):
    assert crd.outdated(kube.get(*CRD, f"functions.{cases.KYMA}")) is None


def test_the_reader_stores_a_secret_as_the_server_does(submit):
    secret = {
        "apiVersion": "v1",
        "kind": "Secret",
        "metadata": {"name": "token"},
        "data": {"both": "b2xk", "wrapped": "AP8A\n/w==\n"},
        "stringData": {"both": "new", "text": "Grüße\n", "blank": None},
    }
    stored = submit(secret)
    (entry,) = parse_manifests(json.dumps(secret).encode(), "secret.json").secrets
    assert (entry.body["data"], entry.body["type"]) == (stored["data"], stored["type"])


def test_what_kubectl_prints_reads_as_what_was_applied(kube, kubectl, namespace):
    body = cases.function(cases.ALL_OF_KYMA, namespace=namespace)
    kubectl("apply", "-f", "-", given=json.dumps(body))

    printed = kubectl("get", "fn", "-n", namespace, "-o", "yaml", "--show-managed-fields")

    manifests = parse_manifests(printed.encode(), "standard input")
    assert [entry.body for entry in manifests.functions] == [body]
    assert manifests.problems == manifests.warnings == []


def test_untyped_scalars_are_read_as_kubectl_reads_them(kubectl):
    scalars = (
        "1, -1, +1, 010, 0o10, 0x1F, 0b11, 089, 1_000, _1, 1.10, 1.0, .5, 1e3, 1:30, 2026-01-02, "
        "y, N, no, On, oN, TRUE, ~, Null, '1', !!str 2, 1.2.3, =, 0x, 1e999"
    )
    manifest = json.dumps(cases.function(cases.schedule(data="DATA")))
    manifest = "# YAML\n" + manifest.replace('"DATA"', f"[{scalars}]")

    stored = json.loads(kubectl("create", "--dry-run=server", "-ojson", "-f-", given=manifest))

    (entry,) = parse_manifests(manifest.encode(), "f.yaml").functions
    assert repr(entry.body["spec"]["schedules"][0]["data"]) == repr(
        stored["spec"]["schedules"][0]["data"]
    )
