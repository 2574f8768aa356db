"""Values reach the controller as its settings, and bad ones are refused by name."""

import os
import tomllib
from unittest import mock

import pytest
import yaml

from reconciler.api.runtimes import BUILT_IN
from reconciler.cluster.pod.runtime import built_in_image
from reconciler.cluster.settings import ControllerSettings, RouteSettings
from tests.chart.helm import CHART, ROOT, HelmError, controller_environment, controller_pod, render

KNOWN_HOSTS = '# "quoted": yes\n[git.example.com]:2222 ssh-ed25519 AAAA+/= $(HOME) $$\n'
SPREAD = {"topologyKey": "zone", "maxSkew": 1, "whenUnsatisfiable": "ScheduleAnyway"}

# A value, what it is set to, the setting that it becomes, and that setting's value if it differs.
MAPPING = [
    ("images.nodejs24", "example.com/node@sha256:00", "images.nodejs24"),
    ("watchNamespaces", ["shop", "123"], "watch_namespaces"),
    ("rollouts.rollOn", "sourceChange", "roll_on"),
    ("rollouts.historyLimit", 9, "history_limit"),
    ("rollouts.maxConcurrent", 0, "max_concurrent_rollouts"),
    ("rollouts.probation", 0, "probation", "0"),
    ("rollouts.maxErrorPercent", 0, "max_error_percent"),
    ("fixedIds", False, "function_pods.fixed_ids"),
    ("git.knownHosts", KNOWN_HOSTS, "git.known_hosts"),
    ("git.strictHostKeys", False, "git.strict_host_keys"),
    ("git.allowedHosts", ["*.example.com:2222"], "git.allowed_hosts"),
    ("git.plainHttpHosts", ["git.example.com:3000"], "git.plain_http_hosts"),
    ("git.timeoutSeconds", 11, "git.timeout"),
    ("git.fetchTimeoutSeconds", 12, "git.fetch_timeout"),
    ("git.maxBackoffSeconds", 13, "git.max_backoff"),
    ("git.workers", 14, "git.workers"),
    ("git.workersPerHost", 3, "git.workers_per_host"),
    ("limits.bundleSize", "900Ki", "max_bundle_size", 900 << 10),
    ("limits.sourceSize", "21Mi", "git.max_source_size", 21 << 20),
    ("limits.fileSize", "22Mi", "git.max_file_size", 22 << 20),
    ("limits.downloadSize", "23Mi", "git.max_download_size", 23 << 20),
    ("limits.unpackedSize", "24Mi", "git.max_unpacked_size", 24 << 20),
    ("limits.objectSize", "25Mi", "git.max_object_size", 25 << 20),
    ("limits.files", 26, "git.max_files"),
    ("limits.depth", 27, "git.max_depth"),
    ("limits.objects", 28_000_000, "git.max_objects"),
    ("store.maxSize", "1Ti", "store.max_size", 1 << 40),
    ("store.maxLayerSize", "2Gi", "store.max_layer_size", 2 << 30),
    ("store.maxSourceSize", "29Mi", "store.max_source_size", 29 << 20),
    ("store.s3.bucket", "layers", "store.s3.bucket"),
    ("store.s3.endpoint", "http://[::1]:9000", "store.s3.endpoint"),
    ("store.s3.region", "eu-central-1", "store.s3.region"),
    ("store.s3.prefix", "", "store.s3.prefix"),
    ("store.s3.secretName", "bucket-key", "store.s3.secret_name"),
    ("functionPods.profile", "M", "function_pods.profile"),
    ("functionPods.resources.limits.cpu", "2", "function_pods.resources.limits.cpu"),
    ("functionPods.nodeSelector", {"on": "yes"}, "function_pods.node_selector"),
    ("functionPods.tolerations", [{"operator": "Exists"}], "function_pods.tolerations"),
    (
        "functionPods.topologySpreadConstraints",
        [SPREAD],
        "function_pods.topology_spread_constraints",
    ),
    ("functionPods.imagePullSecrets", [{"name": "pull"}], "function_pods.image_pull_secrets"),
    ("functionPods.imagePullPolicy", "Always", "function_pods.image_pull_policy"),
    ("functionPods.installerEnv", {"PIP_RETRIES": "9"}, "function_pods.installer_env"),
    ("functionPods.traceCollectorEndpoint", "http://a", "function_pods.trace_collector_endpoint"),
    ("functionPods.publisherProxyAddress", "", "function_pods.publisher_proxy_address"),
    ("leaseSeconds", 7, "lease_seconds"),
    ("workers", 2, "workers"),
    ("logLevel", "debug", "log_level"),
]


def settings_from(environment):
    with mock.patch.dict(os.environ, environment, clear=True):
        return ControllerSettings().model_dump(mode="json")


def nested(pairs):
    values = {}
    for path, value in pairs:
        *parents, last = path.split(".")
        section = values
        for parent in parents:
            section = section.setdefault(parent, {})
        section[last] = value
    return values


def at(tree, path):
    for name in path.split("."):
        tree = tree[name]
    return tree


def test_the_defaults_are_the_controllers_own():
    expected = settings_from({}) | {
        "namespace": "gitfn-system",
        "leader_election": True,
        "images": {name: built_in_image(name, {}) for name in BUILT_IN},
    }
    expected["consumers"]["image"] = built_in_image("controller", {})
    expected["store"]["url"] = "http://gitfn.gitfn-system.svc"
    expected["sleep"]["has_activator"] = True

    assert settings_from(controller_environment(render())) == expected


def test_each_value_becomes_its_setting():
    values = nested(row[:2] for row in MAPPING)

    settings = settings_from(controller_environment(render(**values)))

    expected = {setting: [value, *read][-1] for _, value, setting, *read in MAPPING}
    assert {setting: at(settings, setting) for setting in expected} == expected


def test_a_null_error_limit_means_the_default():
    environment = controller_environment(render(rollouts={"maxErrorPercent": None}))

    assert settings_from(environment)["max_error_percent"] == 50


def test_a_key_with_no_value_means_empty():
    routes = dict.fromkeys(["domain", "hosts", "ingressClassName", "tls", "profiles", "filters"])
    ingress = {"enabled": True, "host": "a.example.com", "scheme": "https", "annotations": None}
    sections = dict.fromkeys(["environments", "consumers", "grafanaDashboard"])

    environment = controller_environment(render(routes=routes, ingress=ingress, **sections))

    assert settings_from(environment)["routes"] == RouteSettings().model_dump()


def test_the_proxy_serves_the_controller_and_the_installers():
    environment = controller_environment(
        render(
            proxy={"https": "http://proxy:3128", "noProxy": ".svc,10.0.0.0/8"},
            functionPods={"installerEnv": {"no_proxy": "mirror"}},
        )
    )

    variables = {"https_proxy": "http://proxy:3128", "no_proxy": ".svc,10.0.0.0/8"}
    variables |= {name.upper(): value for name, value in variables.items()}
    assert variables.items() <= environment.items()
    installers = settings_from(environment)["function_pods"]["installer_env"]
    assert installers == variables | {"no_proxy": "mirror"}


def test_an_extra_variable_replaces_the_charts_own():
    own = {"name": "HTTPS_PROXY", "valueFrom": {"secretKeyRef": {"name": "proxy", "key": "url"}}}

    pod = controller_pod(render(proxy={"https": "http://proxy"}, extraEnv=[own]))

    variables = pod["spec"]["containers"][0]["env"]
    assert [each for each in variables if each["name"] == "HTTPS_PROXY"] == [own]


@pytest.mark.parametrize(
    ("path", "value", "named"),
    [
        ("replicaCount", 2, "replicaCount"),
        ("git.knownhosts", "", "knownhosts"),
        ("images.python", "python", "python"),
        ("rollouts.rollOn", "push", "rollOn"),
        ("rollouts.historyLimit", 0, "historyLimit"),
        ("rollouts.probation", "2 minutes", "probation"),
        ("rollouts.maxErrorPercent", 101, "maxErrorPercent"),
        ("rollouts.probation", None, "probation"),
        ("git.plainHttpHosts", None, "--reset-then-reuse-values"),
        ("fixedIds", None, "fixedIds"),
        ("limits.bundleSize", "4MB", "bundleSize"),
        ("watchNamespaces", "shop", "watchNamespaces"),
        ("git.allowedHosts", ["https://git.example.com"], "allowedHosts"),
        ("git.plainHttpHosts", ["http://git.example.com"], "plainHttpHosts"),
        ("proxy.https", "http://user:password@proxy", "https"),
        ("store.s3.bucket", "layers", "store.s3.secretName"),
        ("store.s3.secretName", "bucket-key", "store.s3.bucket"),
        ("store.s3.endpoint", "s3.example.com", "endpoint"),
        ("store.s3.prefix", "../others", "prefix"),
        ("ingress.enabled", True, "ingress.host"),
    ],
)
def test_a_bad_value_is_refused_by_name(path, value, named):
    with pytest.raises(HelmError, match=named):
        render(**nested([(path, value)]))


@pytest.mark.parametrize(
    ("section", "values"),
    [
        ("routes", {"domain": "fn.example.com"}),
        ("routes", {"hosts": {"api.example.com": ["shop"]}}),
        ("routes", {"domain": "fn.example.com", "gateway": {"name": "edge", "namespace": "a"}}),
        ("ingress", {"enabled": True, "host": "gitfn.example.com"}),
    ],
)
def test_nothing_is_exposed_over_plain_http_unless_that_is_stated(section, values):
    with pytest.raises(HelmError, match=f"unencrypted.*set {section}.scheme to http"):
        render(**{section: values})

    assert render(**{section: values | {"scheme": "http"}})


def test_the_chart_and_its_images_have_the_projects_version():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    chart = yaml.safe_load((CHART / "Chart.yaml").read_text())
    images = yaml.safe_load((CHART / "values.yaml").read_text())["images"]

    assert (chart["version"], chart["appVersion"]) == (version, version)
    assert images == {n: f"localhost/gitfn-{n}:{version}" for n in ("controller", *BUILT_IN)}


def test_the_manual_names_every_value():
    manual = (ROOT / "docs" / "install.md").read_text()
    values = yaml.safe_load((CHART / "values.yaml").read_text())
    free_form = {"environments", "images", "resources", "podSecurityContext"}
    paths = [
        f"{section}.{name}" if name else section
        for section, value in values.items()
        for name in (value if isinstance(value, dict) and section not in free_form else ()) or [""]
    ]

    assert [path for path in paths if f"`{path}`" not in manual] == []
