"""The Environments whose images are too heavy for every run: `make e2e-languages`."""

import json
import re

import pytest

from tests.e2e.functions import git_source, secret, wait_for
from tests.e2e.test_environments import FIXTURES, sample, shipped
from tests.environments import packages

RUBY = {
    "handler": "handler.main",
    "hello": "Hello, world, from Ruby\n",
    "broken": ({"handler.rb": "def main(event, context)\n  1 +* 2\nend\n"}, "handler.rb:2"),
    "failing": (
        {"handler.rb": "def main(event, context)\n  {}.fetch('CANARY')\nend\n"},
        "KeyError at handler.rb:2",
    ),
}
CLASS = """using Kubeless.Functions;
public class Hello {{
    public object Greet(Event call, Context context) => {};
}}
"""
DOTNET = {
    "handler": "Hello.Greet",
    "hello": "Hello, world, from .NET\n",
    "broken": ({"Hello.cs": CLASS.format("absent")}, "Hello.cs(3,"),
    "failing": (
        {"Hello.cs": CLASS.format('int.Parse("CANARY")')},
        "FormatException at Hello.cs:3",
    ),
}


def with_a_package(language, index, folder):
    """A commit that answers `demo 1.0.0`, and the package-registry Secret that it needs."""
    if language == "ruby":
        files = {
            "handler.rb": packages.RUBY_HANDLER,
            "Gemfile": packages.publish_gem(index, folder),
        }
        return files, packages.bundler_settings(index)
    project = packages.DOTNET_FUNCTION["orders.csproj"]
    files = {"Hello.cs": CLASS.format('"demo " + Demo.Version'), "hello.csproj": project}
    return files, packages.publish_nupkg(index, folder)


@pytest.mark.parametrize(("language", "case"), [("ruby", RUBY), ("dotnet", DOTNET)])
def test_it_answers_rolls_and_rolls_back(
    language,
    case,
    environment,
    deploy,
    repository,
    package_index,
    kube,
    namespace,
    tmp_path,
):
    packaged, registry = with_a_package(language, package_index, tmp_path / "package")
    kube.create(secret("serverless-package-registry-config", registry), namespace)
    first = repository.commit(sample(language))
    function = deploy(
        git_source(repository.url),
        runtime=environment(shipped(language)),
        handler=case["handler"],
        rollout={"probation": "10s"},
    )
    function.wait_until_serving(case["hello"], first)

    with function.load() as load:
        files, place = case["broken"]
        repository.commit(files)
        assert place in function.wait_for_condition("Stalled")["message"]
        assert function.commit == first

        good = repository.commit(packaged)
        function.wait_until_serving("demo 1.0.0", good)
        function.wait_for_condition("Proven")
    assert load.failures == []

    with function.load():
        files, place = case["failing"]
        repository.commit(files)
        assert place in function.wait_for_condition("Stalled", reason="CallsFailing")["message"]
    assert "CANARY" not in str([function.status, function.events()])
    wait_for(lambda: function.pod_answers() == ["demo 1.0.0"] and function.commit == good)


def version_in(text):
    return [int(number) for number in re.search(r"(\d+)\.(\d+)\.(\d+)", text).groups()]


@pytest.mark.parametrize("variant", ["nodejs22-hanadb", "nodejs22-all", "python312-all"])
def test_a_variant_has_the_hana_client_built_in(variant, environment, deploy, repository):
    pins = "package.json" if variant.startswith("nodejs") else "requirements.txt"
    with_sample = variant.replace("-all", "-hanadb")
    commit = repository.commit(sample(with_sample))

    function = deploy(git_source(repository.url), runtime=environment(shipped(variant)))

    wait_for(lambda: function.commit == commit and function.pod_answers())
    (answer,) = map(json.loads, function.pod_answers())
    pinned = (FIXTURES / with_sample / pins).read_text()
    assert version_in(answer.get("client") or answer["hdbcli"]) == version_in(pinned)
    assert "initContainers" not in function.pods()[0]["spec"]
