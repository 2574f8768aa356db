"""The generated CRDs, and what is said of an installed one."""

import re
from pathlib import Path

import pytest
from pydantic import create_model

from reconciler.api import crd
from reconciler.api.function.spec import FunctionSpec
from reconciler.api.function.status import FunctionStatus
from reconciler.api.manifests.reader import parse_manifests
from reconciler.api.schema import structural

ROOT = Path(__file__).parents[2]
MANUAL = ROOT / "docs/function.md"


def files(folder):
    return {file.name: file.read_text() for file in folder.iterdir()}


def test_the_charts_crds_are_current(tmp_path):
    crd.main([str(tmp_path)])
    is_current = files(tmp_path) == files(ROOT / "chart/templates/crds")
    assert is_current, "run: python -m reconciler.api.crd chart/templates/crds"


def test_helm_finds_nothing_to_expand_in_them():
    assert not any("{{" in text for text in crd.chart_files().values())


@pytest.fixture
def installed():
    return crd.function_crd()


def version(installed):
    return installed["spec"]["versions"][0]


def fields(installed, part):
    return version(installed)["schema"]["openAPIV3Schema"]["properties"][part]["properties"]


def test_a_newer_crd_is_not_outdated(installed):
    fields(installed, "spec")["future"] = {"type": "string"}
    assert crd.outdated(installed) is None


def test_missing_fields_and_subresources_are_named(installed):
    del version(installed)["subresources"]["scale"]
    del fields(installed, "spec")["handler"]
    del fields(installed, "status")["history"]["items"]["properties"]["commit"]
    assert crd.outdated(installed) == "the scale subresource, spec.handler, status.history.commit"


def test_a_long_list_is_cut_short(installed):
    fields(installed, "status").clear()
    assert re.fullmatch(r"(status\.\w+,? ){5}and \d+ more", crd.outdated(installed))


def test_a_version_that_is_not_served_is_missing(installed):
    version(installed)["served"] = False
    assert crd.outdated(installed) == "the version v1alpha2"


@pytest.mark.parametrize("annotation", [int | str, tuple[int, str]])
def test_a_type_that_a_crd_cannot_hold_stops_generation(annotation):
    with pytest.raises(TypeError, match="a CRD cannot express"):
        structural(create_model("Odd", field=annotation))


def test_the_manual_names_every_field():
    spec = structural(FunctionSpec)["properties"]
    source = spec["source"]["properties"]
    names = {
        *spec,
        *source,
        *source["gitRepository"]["properties"],
        *source["inline"]["properties"],
        *spec["schedules"]["items"]["properties"],
        *structural(FunctionStatus)["properties"],
    }
    text = MANUAL.read_text() + MANUAL.with_name("git.md").read_text()
    quoted = " ".join(re.findall(r"`([^`\n]+)`", text))
    assert names - set(re.findall(r"\w+", quoted)) == set()


def test_the_manuals_manifests_are_valid():
    blocks = re.findall(r"```yaml\n(apiVersion:.*?)```", MANUAL.read_text(), re.DOTALL)
    manifests = parse_manifests("---\n".join(blocks).encode(), MANUAL.name)
    assert manifests.problems == manifests.warnings == []
    assert len(manifests.functions) == len(blocks) > 0
