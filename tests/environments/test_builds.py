"""The builders' scripts, with a private package source on loopback."""

import pytest

from tests.environments import packages
from tests.environments.toolchains import ENVIRONMENTS, Build, among, files_in
from tests.servers.package_index import TOKEN

RUBY = pytest.mark.parametrize("language", among("ruby"))
DOTNET = pytest.mark.parametrize("language", among("dotnet"))


@pytest.fixture
def build(language, tmp_path_factory):
    return lambda files, registry=None: Build(
        language, tmp_path_factory.mktemp("build"), files, registry
    )


@RUBY
def test_a_gemfile_is_installed_from_a_private_source(build, serve, package_index, tmp_path):
    gemfile = packages.publish_gem(package_index, tmp_path / "gem")
    files = {"handler.rb": packages.RUBY_HANDLER, "Gemfile": gemfile}
    built = build(files, packages.bundler_settings(package_index))

    moved = built.succeeded().rename(tmp_path / "moved")

    assert serve(moved).call("/").text == "demo 1.0.0"
    assert TOKEN not in built.log + repr(files_in(moved))


@RUBY
def test_vendored_gems_need_no_source(build, serve, package_index, tmp_path):
    gemfile = packages.publish_gem(package_index, tmp_path / "gem")
    gem = {"vendor/cache/demo-1.0.0.gem": package_index.files["/gems/demo-1.0.0.gem"]}

    output = build({"handler.rb": packages.RUBY_HANDLER, "Gemfile": gemfile, **gem}).succeeded()

    assert serve(output).call("/").text == "demo 1.0.0"
    assert package_index.requests == []


@RUBY
def test_a_faulty_gemfile_is_blamed_and_a_source_that_is_down_is_not(
    build, package_index, tmp_path
):
    gemfile = packages.publish_gem(package_index, tmp_path / "gem")
    registry = packages.bundler_settings(package_index)
    stale = {
        "Gemfile": gemfile,
        "Gemfile.lock": "GEM\n  specs:\n\nPLATFORMS\n  ruby\n\nDEPENDENCIES\n",
    }

    for files, said in (
        ({"Gemfile": f"{gemfile}gme 'demo'\n"}, "Gemfile:3"),
        ({"Gemfile": gemfile.replace('"demo"', '"demo", "2.0"')}, "demo (= 2.0)"),
        ({"gemfile": gemfile}, "rename it"),
        (stale, "lockfile"),
    ):
        built = build(files, registry)
        assert (built.code, said in built.log) == (65, True), built.log

    package_index.is_down = True
    assert build({"Gemfile": gemfile}, registry).code not in (0, 65)


@RUBY
@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("def main(event, context)\n  1 +* 2\nend\n", "handler.rb:2: SyntaxError: unexpected"),
        ("\ufeff# café\r\nrequire 'absent'\r\n", "handler.rb:2: LoadError: cannot load such file"),
        ("\nabort 'no'\n", "handler.rb:2: SystemExit; its text is in the log"),
    ],
)
def test_ruby_that_does_not_load_is_named_by_file_and_line(build, serve, source, said):
    code, line = serve(build({"handler.rb": source}).succeeded()).last_words()

    assert (code, line[: len(said)]) == (65, said), line


@DOTNET
def test_a_project_for_kubeless_is_built_from_a_private_feed(build, serve, package_index, tmp_path):
    registry = packages.publish_nupkg(package_index, tmp_path / "package")
    built = build(packages.DOTNET_FUNCTION, registry)

    assert serve(built.succeeded()).call("/").text == "demo 1.0.0"
    assert TOKEN not in built.log + repr(files_in(built.output))

    del package_index.files["/nuget/demo/index.json"]
    absent = build(packages.DOTNET_FUNCTION, registry)
    assert (absent.code, "Unable to find package demo" in absent.log) == (65, True), absent.log
    package_index.is_down = True
    assert build(packages.DOTNET_FUNCTION, registry).code not in (0, 65)


@DOTNET
def test_a_compile_error_is_named_by_file_and_line(build):
    built = build({"lib/Prices.cs": "class Prices\n{\n    int tea = true;\n}\n"})

    assert built.code == 65
    assert built.log.splitlines()[-1].startswith("lib/Prices.cs(3,15): error CS0029"), built.log
    assert "a.csproj ./b.csproj" in build({"a.csproj": "", "b.csproj": ""}).log


@pytest.mark.parametrize("language", among("ruby", "dotnet"))
def test_the_sample_answers(build, serve, language):
    output = build(files_in(ENVIRONMENTS / language / "function")).succeeded()
    handler = {"MOD_NAME": "Hello", "FUNC_HANDLER": "Greet"} if language == "dotnet" else {}

    assert serve(output, **handler).call("/?name=Zo%C3%AB").text.startswith("Hello, Zoë, from ")
