"""Which folders a commit has, and which of them changed."""

import re

import pytest

from gitsync import GitError, GitSettings, Source, fetch
from gitsync.content.discovery import FolderPatterns
from gitsync.content.scanner import FolderScanner
from reconciler.engine.sets.member_manifests import FILE_NAMES, includes_of
from reconciler.projects.dependencies import outside_needs
from tests.cli.harness import write
from tests.servers.git_http import Executable, Gitlink, Link
from tests.sets.shop import folder, manifest

SETTINGS = GitSettings()
VENDOR = '[submodule "vendor"]\npath = functions/links/vendor\nurl = ../vendor.git\n'
PLACES = ["", "fn/a", "fn/a/inner", "fn/b", "fn/.hidden", "fn/node_modules/x", "other/c"]


def scanner(patterns=("**",), base=(), most=100):
    return FolderScanner(FolderPatterns(patterns, FILE_NAMES, base), includes_of, most)


def listed(repository, taker):
    return fetch(Source(repository.url, finder=outside_needs, scanner=taker), SETTINGS, None)


@pytest.mark.parametrize(
    ("patterns", "base", "expected"),
    [
        (["**"], (), ["", "fn/a", "fn/a/inner", "fn/b", "other/c"]),
        (["fn/*"], (), ["fn/a", "fn/b"]),
        (["/fn/*/", "./other/c/function.yaml"], (), ["fn/a", "fn/b", "other/c"]),
        (["**/[ac]"], (), ["fn/a", "other/c"]),
        (["!fn/a"], (), ["", "fn/b", "other/c"]),
        (["fn/**", "!fn/a", "fn/a/inner"], (), ["fn/a/inner", "fn/b"]),
        (["fn/.hidden", "."], (), ["", "fn/.hidden"]),
        (["*"], ("fn",), ["fn/a", "fn/b"]),
        (["**"], ("fn", "a"), ["fn/a", "fn/a/inner"]),
    ],
)
def test_patterns_choose_the_folders(tmp_path, patterns, base, expected):
    write(tmp_path, {f"./{place}/function.yaml": "" for place in PLACES})
    found = scanner(patterns, base).of_checkout(tmp_path, SETTINGS)
    assert [each.path for each in found.folders] == expected


def test_a_folder_changes_with_all_of_its_source_and_with_nothing_else(git_server):
    repository, taker = git_server.create("functions"), scanner()
    source = {"gitRepository": {"include": ["libs/included"]}}
    repository.commit(
        folder("plain")
        | folder("includes", source=source)
        | folder("links")
        | folder("requires")
        | {
            "functions/links/shared": Link("../../libs/linked"),
            "functions/links/vendor": Gitlink("1" * 40),
            "functions/requires/requirements.txt": "-r ../../libs/base.txt",
            "libs/included/a.py": "",
            "libs/linked/a.py": "",
            "libs/base.txt": "flask",
            ".sourceignore": "*.md",
        }
    )
    before = listed(repository, taker)
    for changes, expected in [
        ({"notes.txt": "", "libs/other.py": "", "functions/plain/README.md": ""}, set()),
        ({"functions/plain/handler.py": Executable("x")}, {"plain"}),
        ({"libs/included/b.py": ""}, {"includes"}),
        ({"libs/linked/a.py": "x"}, {"links"}),
        ({"functions/links/vendor": Gitlink("2" * 40)}, {"links"}),
        ({".gitmodules": VENDOR}, {"links"}),
        ({".gitmodules": VENDOR + "branch = main\n"}, set()),
        ({".gitmodules": VENDOR + "update = none\n"}, {"links"}),
        ({"libs/base.txt": "django"}, {"requires"}),
        ({".sourceignore": None}, {"plain"}),
        ({"libs/included": None}, {"includes"}),
        ({"libs/included/a.py": ""}, {"includes"}),
    ]:
        repository.commit(changes)
        after = listed(repository, taker)
        pairs = zip(before.folders, after.folders, strict=True)
        changed = {
            new.path.removeprefix("functions/") for old, new in pairs if old.files != new.files
        }
        assert changed == expected, changes
        before = after
    assert listed(repository, scanner()).folders == before.folders


@pytest.mark.parametrize("how", ["link", "include"])
def test_a_path_into_a_submodule_hides_no_other_part_of_the_source(git_server, how):
    repository, taker = git_server.create("functions"), scanner()
    include = ["libs", *["inner/src"] * (how == "include")]
    files = folder("orders", source={"gitRepository": {"include": include}})
    files |= {"functions/orders/lib": Link("../../inner/src")} if how == "link" else {}
    files |= {"functions/orders/requirements.txt": "-r ../../base.txt", "base.txt": ""}
    seen = []
    for changes in (
        files | {"inner": Gitlink("1" * 40), "libs/a.py": ""},
        {"libs/a.py": "changed"},
        {"base.txt": "flask"},
        {"inner": Gitlink("2" * 40)},
    ):
        repository.commit(changes)
        seen.append(listed(repository, taker).folders[0].files)
    assert len(set(seen)) == len(seen)


def test_a_commit_fetches_only_the_files_of_the_folder_that_it_changes(git_server):
    repository, taker = git_server.create("functions"), scanner()
    repository.commit(folder("a", "A") | folder("b", "B") | folder("c", "C"))

    def files_fetched():
        wanted = re.findall(rb"want (\w+)", b"".join(each.body for each in git_server.fetches))
        git_server.requests.clear()
        lines = repository.git("ls-tree", "-r", "main", "--format=%(objectname) %(path)")
        return {line[41:] for line in lines.splitlines() if line[:40].encode() in wanted}

    listed(repository, taker)
    assert files_fetched() == {f"functions/{name}/function.yaml" for name in "abc"}
    repository.commit(folder("b", "TWO"))
    snapshots = listed(repository, taker).snapshots

    assert files_fetched() == folder("b").keys()
    assert snapshots == {
        "functions/b": fetch(Source(repository.url, base_dir="functions/b"), SETTINGS, None)
    }


def test_neither_an_ignore_file_nor_a_spelling_hides_a_manifest(git_server):
    repository, text = git_server.create("functions"), manifest("a")
    files = {"a/function.yaml": text, "b/Function.YML": text, ".sourceignore": "*.yaml\nb/"}
    files |= {"c/function.yaml": Link("../a/function.yaml"), "d/function.yaml": Link("/etc/hosts")}
    repository.commit(files | {"e": Gitlink("1" * 40)})

    found = listed(repository, scanner())

    assert [each.content for each in found.folders] == [text.encode()] * 3 + [None]
    assert found.closed == ("e",)
    with pytest.raises(GitError, match=r"4 folders hold a function\.yaml, and the limit is 3"):
        listed(repository, scanner(most=3))


def test_a_manifest_that_is_unchanged_costs_no_request_of_its_own(git_server):
    repository, taker = git_server.create("functions"), scanner()
    repository.commit(folder("orders"))
    listed(repository, taker)

    def fetches_after(changes):
        repository.commit(changes)
        git_server.requests.clear()
        (found,) = listed(repository, taker).folders
        return len(git_server.fetches), found.content.decode()

    with_manifest, edited = fetches_after(folder("orders", "TWO"))
    code_alone, kept = fetches_after({"functions/orders/handler.py": "pass"})

    assert edited == kept == folder("orders", "TWO")["functions/orders/function.yaml"]
    assert code_alone == with_manifest - 1
