"""What the fields of a Function become in its pod template. None of this needs a cluster."""

import subprocess

import pytest

from reconciler.api.function.spec import InvalidSpec
from reconciler.cluster.pod.runtime import built_in
from reconciler.cluster.pod.template import pod_template
from reconciler.cluster.settings import ControllerSettings
from tests.store.harness import function_of, revision_with

FROM_SECRET = {"valueFrom": {"secretKeyRef": {"name": "settings", "key": "timeout"}}}


def template_of(pods=None, revision=(), set_labels=(), **spec):
    function = function_of(**spec)
    function = function.edited(metadata=function.metadata.edited(labels=dict(set_labels)))
    settings = ControllerSettings(function_pods=pods or {})
    revision = revision_with({"handler.py": ""}).edited(**dict(revision))
    return pod_template(function, revision, built_in(function, "python312", {}), settings)


@pytest.mark.parametrize(
    ("variable", "longest_call"),
    [
        ({"value": ""}, 180),
        ({"value": "30"}, 30),
        ({"value": "600.5"}, 601),
        ({"value": " 1e3 "}, 1000),
        ({"value": "0"}, 3600),
        ({"value": "0.0"}, 3600),
        ({"value": "$(OTHER)"}, 3600),
        ({"value": "inf"}, 3600),
        (FROM_SECRET, 3600),
    ],
)
def test_neither_a_rollout_nor_a_probe_ends_a_call_within_its_timeout(variable, longest_call):
    pod = template_of(env=[{"name": "FUNC_TIMEOUT", **variable}])["spec"]

    probe = pod["containers"][0]["livenessProbe"]
    assert pod["terminationGracePeriodSeconds"] == longest_call + 10
    assert 0 < (probe["failureThreshold"] - 1) * probe["periodSeconds"] - longest_call <= 15


def test_a_timeout_that_may_come_from_env_from_gets_the_long_grace():
    pod = template_of(envFrom=[{"secretRef": {"name": "settings"}}])["spec"]

    assert pod["terminationGracePeriodSeconds"] == 3610


def test_the_server_reports_a_slow_load_before_the_kubelet_ends_it():
    pod = template_of(env=[{"name": "FUNC_LOAD_TIMEOUT", "value": "900"}])["spec"]

    probe = pod["containers"][0]["startupProbe"]
    assert probe["failureThreshold"] * probe["periodSeconds"] > 900


def test_a_name_label_of_the_users_is_kept():
    labels = {"app.kubernetes.io/name": "shop"}

    assert labels.items() <= template_of(labels=labels)["metadata"]["labels"].items()


def test_ids_can_be_left_to_the_cluster():
    pod = template_of({"fixed_ids": False})["spec"]

    assert pod["securityContext"] == {"seccompProfile": {"type": "RuntimeDefault"}}
    assert "runAsUser" not in pod["containers"][0]["securityContext"]


def test_pods_spread_softly_and_scaling_does_not_change_the_template():
    template = template_of(replicas=3)

    (spread,) = template["spec"]["topologySpreadConstraints"]
    assert (spread["topologyKey"], spread["whenUnsatisfiable"]) == (
        "kubernetes.io/hostname",
        "ScheduleAnyway",
    )
    assert spread["labelSelector"]["matchLabels"].items() <= template["metadata"]["labels"].items()
    assert template == template_of(replicas=1)


def test_placement_adds_to_the_operators():
    pods = {"node_selector": {"pool": "a", "os": "linux"}, "tolerations": [{"key": "a"}]}

    pod = template_of(pods, nodeSelector={"pool": "b"}, tolerations=[{"key": "b"}])["spec"]

    assert pod["nodeSelector"] == {"pool": "b", "os": "linux"}
    assert pod["tolerations"] == [{"key": "a"}, {"key": "b"}]


def test_a_volume_may_have_the_name_and_place_of_gitfns_tmp():
    pod = template_of(
        volumes=[{"name": "tmp", "emptyDir": {"medium": "Memory"}}],
        volumeMounts=[{"name": "tmp", "mountPath": "/tmp/"}],
    )["spec"]

    (mount,) = [each for each in pod["containers"][0]["volumeMounts"] if "tmp" in each["mountPath"]]
    (volume,) = [each for each in pod["volumes"] if each["name"] == mount["name"]]
    assert volume["emptyDir"] == {"medium": "Memory"}


DATA = {"name": "data", "emptyDir": {}}


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ({"env": [{"name": "A", "value": "é" * 100_000}]}, r"env\[0\].value: .*200,000.*128 KiB"),
        ({"envFrom": [{"prefix": "A_"}]}, r"envFrom\[0\]: must have exactly one"),
        ({"volumes": [{"name": "a", "hostPath": {"path": "/"}}]}, r"volumes\[0\].hostPath"),
        ({"volumes": [{"name": "a"}]}, r"volumes\[0\]: must have exactly one"),
        ({"volumes": [DATA, DATA]}, r"volumes\[1\].name: 'data' is taken"),
        ({"volumeMounts": [{"name": "data", "mountPath": "/a"}]}, "there is no volume 'data'"),
        (
            {"volumes": [DATA], "volumeMounts": [{"name": "data", "mountPath": "/gitfn/bundle"}]},
            "/gitfn is reserved",
        ),
        ({"affinity": {"nodeAfinity": {}}}, "did you mean 'nodeAffinity'"),
    ],
)
def test_what_no_pod_could_run_is_refused(spec, message):
    with pytest.raises(InvalidSpec, match=message):
        function_of(**spec)


def test_the_limit_of_a_variable_is_that_of_linux():
    longest = "x" * (128 * 1024 - len("A=") - 1)

    function_of(env=[{"name": "A", "value": longest}])
    subprocess.run(["/bin/true"], env={"A": longest}, check=True)
    with pytest.raises(InvalidSpec):
        function_of(env=[{"name": "A", "value": f"{longest}x"}])


MEMBER, STORED_BY_0_2 = {"manifest": "{}"}, {"defaults_version": None}


@pytest.mark.parametrize(
    ("revision", "account", "has_token"),
    [
        ({}, None, True),
        (MEMBER, None, False),
        (MEMBER, "default", True),
        (MEMBER | STORED_BY_0_2, None, True),
    ],
)
def test_a_member_gets_an_api_token_only_by_naming_an_account(revision, account, has_token):
    pod = template_of(revision=revision, serviceAccountName=account)["spec"]

    assert pod.get("automountServiceAccountToken") == (None if has_token else False)


def test_the_charts_publisher_stays_text_and_reaches_no_new_preview():
    def publisher(**options):
        pod = template_of({"publisher_proxy_address": "http://bus/$(PATH)"}, **options)["spec"]
        variables = {each["name"]: each["value"] for each in pod["containers"][0]["env"]}
        return variables.get("PUBLISHER_PROXY_ADDRESS")

    preview = {"gitfn.dev/preview": "7"}
    assert publisher(set_labels=preview) is None
    assert publisher() == publisher(set_labels=preview, revision=STORED_BY_0_2)
    assert publisher() == "http://bus/$$(PATH)"
