"""The chart installs each included Environment by one value."""

import shutil
import subprocess

import pytest
import yaml

from reconciler.api.environment import parse_environment
from reconciler.api.function.spec import parse_function
from reconciler.cluster.pod.runtime import from_environment
from reconciler.cluster.pod.template import CALL_REPORT, OWED, POSSIBLE, pod_template
from reconciler.cluster.settings import ControllerSettings
from reconciler.engine.source.revisions import inline_snapshot
from tests.chart.helm import CHART, ROOT, HelmError, controller_environment, helm, render
from tests.kube import ENVIRONMENT
from tests.servers.control_plane import ControlPlane
from tests.servers.programs import require
from tests.store.harness import function_of, revision_with

INCLUDED = {
    path.parent.name: yaml.safe_load(path.read_text())
    for path in (ROOT / "fixtures" / "environments").glob("*/environment.yaml")
}


def specs(environments):
    return {each["metadata"]["name"]: each["spec"] for each in environments}


def test_they_are_the_ones_that_can_be_applied_by_hand():
    defaults = yaml.safe_load((CHART / "values.yaml").read_text())["environments"]

    objects = render(environments=dict.fromkeys(INCLUDED, True))

    assert defaults == dict.fromkeys(INCLUDED, False)
    assert specs(objects["Environment"]) == specs(INCLUDED.values())
    with pytest.raises(HelmError, match="rust"):
        render(environments={"rust": True})


def test_pushed_images_reach_them_and_not_the_controller(tmp_path):
    for name in ("Makefile", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    builders = [f"{name}-builder" for name, each in INCLUDED.items() if "builder" in each["spec"]]
    variables = ["CONTAINER_TOOL=echo", "REGISTRY=ours", "TAG=2"]
    variables.append(f"IMAGES={' '.join([*INCLUDED, *builders])}")
    subprocess.run([require("make"), "images", "push", *variables], cwd=tmp_path, check=True)
    images = yaml.safe_load((tmp_path / "images.yaml").read_text())

    objects = render(environments=dict.fromkeys(INCLUDED, True), **images)

    assert "localhost" not in str(objects["Environment"])
    assert specs(objects["Environment"])["ruby"]["builder"]["image"] == "ours/gitfn-ruby-builder:2"
    assert "ours/" not in controller_environment(objects)["GITFN_IMAGES"]


def test_they_come_with_the_first_install_and_follow_later_values(tmp_path):
    with ControlPlane(tmp_path, crds=False) as plane:

        def install(**values):
            helm("upgrade", "--install", "gitfn", CHART, values=values, kubeconfig=plane.kubeconfig)
            return {each["metadata"]["name"]: each for each in plane.kube.list(*ENVIRONMENT)}

        first = install(environments={"ruby": True})
        second = install(environments={"ruby": True, "go": True}, images={"ruby": "newer"})
        third = install(environments={"go": True})

    assert first["ruby"]["spec"] == INCLUDED["ruby"]["spec"]
    assert second["ruby"]["metadata"]["uid"] == first["ruby"]["metadata"]["uid"]
    assert second["ruby"]["spec"]["image"] == "newer"
    assert list(third) == ["go"]


@pytest.mark.parametrize(
    ("spec", "override", "expected"),
    [
        ({}, None, None),
        ({"callReport": True}, None, OWED),
        ({"callReport": True}, "another", None),
        ({"language": "python"}, None, POSSIBLE),
        ({"language": "python", "callReport": True}, None, OWED),
    ],
)
def test_pods_are_asked_for_a_report_if_their_environment_promises_one(spec, override, expected):
    environment = parse_environment({**INCLUDED["go"], "spec": {"image": "ours", **spec}})
    function = function_of(runtime="go", runtimeImageOverride=override)
    runtime = from_environment(function, environment)

    template = pod_template(function, revision_with({"a": "b"}), runtime, ControllerSettings())

    assert template["metadata"]["annotations"].get(CALL_REPORT) == expected


def test_inline_dependencies_become_the_environments_file():
    function = function_of(runtime="ruby", source={"inline": {"source": "a", "dependencies": "b"}})
    layout = from_environment(function, parse_environment(INCLUDED["ruby"])).layout

    assert [file.path for file in inline_snapshot(function, layout).files] == [
        "Gemfile",
        "handler.rb",
    ]


def test_each_sample_names_its_environment_and_its_folder():
    samples = list((ROOT / "fixtures" / "environments").glob("*/function/function.yaml"))
    assert samples
    for path in samples:
        spec = parse_function(yaml.safe_load(path.read_text())).spec
        assert spec.runtime == path.parents[1].name
        assert ROOT / spec.source.git_repository.base_dir == path.parent
