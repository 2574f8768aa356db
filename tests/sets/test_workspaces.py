"""The members of one workspace share what they know of each other, and it stays exact."""

import re
from collections import Counter
from contextlib import closing
from dataclasses import replace

import pytest
import yaml

from gitsync import GitError, GitSettings, Source, fetch
from gitsync.content import answers, gathering, scanner
from gitsync.content.submodule_grant import SubmoduleGrant
from gitsync.fetching import Batch
from reconciler.api.function.spec import parse_function
from reconciler.engine import WorkQueue
from reconciler.local.files.worktree import Worktree
from reconciler.projects import parse_cache, project_files
from reconciler.projects.dependencies import outside_needs
from tests.cli.harness import Gitfn, write
from tests.git.reading import Caller, HostKeys, contents, secret
from tests.local.harness import function, git
from tests.servers.git_http import Gitlink
from tests.sets.shop import function_set
from tests.sets.test_scanner import scanner as new_scanner
from tests.sets.workspaces import MANAGERS, handler, project, workspace
from tests.waiting import eventually

SETTINGS = GitSettings()


@pytest.fixture
def work(monkeypatch):
    """Counts the look-ups in a repository, the folders examined and the bytes of text parsed."""
    counts = Counter()

    def count(owner, name, kind, amount=lambda *_: 1):
        real = getattr(owner, name)

        def counted(*arguments):
            counts[kind] += amount(*arguments)
            return real(*arguments)

        monkeypatch.setattr(owner, name, counted)

    count(gathering._View, "_find", "look-ups")
    count(answers.CommitAnswers, "_work_out", "answers")
    count(scanner.FolderScanner, "_examine", "examined")
    count(project_files, "_table_or_fault", "tables")
    count(project_files.tomli, "loads", "parsed", len)
    count(project_files.json, "loads", "parsed", len)
    parse_cache._results.clear()
    return counts


def follow(caller, repository):
    caller.follow("set", repository.url, finder=outside_needs, scanner=new_scanner())
    caller.answer("set")


def alone(repository, folder):
    """A folder's files, with nothing shared and nothing remembered."""

    def finder(view, path):
        return outside_needs(replace(view, ask=None), path)

    return fetch(Source(repository.url, base_dir=folder, finder=finder), SETTINGS, None)


@pytest.mark.parametrize("manager", MANAGERS)
def test_a_commit_to_one_member_is_the_same_work_at_any_size(git_server, work, manager):
    def work_for_a_commit(size):
        repository = git_server.create(f"shop{size}")
        repository.commit(workspace(manager, size))
        with Caller(workers=1) as caller:
            follow(caller, repository)
            repository.commit(handler(manager, "f1", 1))
            git_server.requests.clear()
            work.clear()
            caller.sync("set")
            assert list(caller.snapshots["set"].snapshots) == ["functions/f1"]
        wanted = re.findall(rb"want \w+", b"".join(each.body for each in git_server.fetches))
        return work["look-ups"], work["examined"], work["tables"], len(wanted)

    assert work_for_a_commit(12) == work_for_a_commit(3)


@pytest.mark.parametrize(("manager", "options"), [("npm", ""), ("uv", ""), ("uv", "--worktree .")])
def test_the_work_of_a_check_grows_no_faster_than_the_set(
    git_server, tmp_path, monkeypatch, work, manager, options
):
    def work_for(size):
        repository, files = git_server.create(f"shop{size}"), workspace(manager, size)
        repository.commit(files)
        write(tmp_path / str(size), files | {"set.yaml": yaml.safe_dump(function_set(repository))})
        monkeypatch.chdir(tmp_path / str(size))
        work.clear()
        assert "Warning" not in Gitfn({})(f"check --no-load -f set.yaml {options}").output
        return work.copy()

    few, many = work_for(6), work_for(24)
    for kind in ("look-ups", "tables", "parsed"):
        assert few[kind] < many[kind] <= 4.2 * few[kind], kind


@pytest.mark.parametrize("manager", ["npm", "uv"])
def test_siblings_that_come_go_and_change_their_names_are_noticed(repository, manager):
    member = "functions/f0"
    repository.commit(workspace(manager, 2))
    changes = [
        project(manager, "libs/common", "renamed"),
        project(manager, "libs/new", "common"),
        {"libs/new/.sourceignore": "*"},
        {"libs/new": None},
        project(manager, "libs/common", "common", "renamed"),
        project(manager, "libs/other", "renamed"),
        project(manager, "libs/unused", "unused"),
        {"libs": None},
    ]
    seen = {}
    with Caller(workers=1) as caller:
        follow(caller, repository)
        caller.follow("member", repository.url, member, finder=outside_needs)
        for change in changes:
            repository.commit(change)
            caller.sync("set"), caller.sync("member")
            expected, listed = alone(repository, member).digest, caller.snapshots["set"].folders[0]
            assert caller.snapshots["member"].digest == expected, change
            assert seen.setdefault(listed.files, expected) == expected, change
    assert len(set(seen.values())) == len(seen) >= 4


def test_a_sibling_in_a_private_submodule_is_known_only_to_who_may_read_it(git_server, repository):
    git_server.tokens = {"tok"}
    pinned = git_server.create("shop/lib").commit({"package.json": '{"name": "common"}'})
    entry = '[submodule "lib"]\npath = libs/common\nurl = ../lib.git\n'
    files = workspace("npm", 2) | {"libs/common": Gitlink(pinned), ".gitmodules": entry}
    del files["libs/common/package.json"]
    repository.commit(files | project("npm", "functions/f1", "f1"))
    login = {"credentials": secret("bearer", token="tok"), "finder": outside_needs}
    sources = {
        name: Source(repository.url, base_dir=f"functions/{name}", submodules=grant, **login)
        for name, grant in (("f0", SubmoduleGrant(("shop/lib",))), ("f1", SubmoduleGrant()))
    }
    with Batch(sources, SETTINGS, HostKeys()) as batch:
        assert "libs/common/package.json" in contents(batch.take("f0"))
        with pytest.raises(GitError, match="cannot be read without signing in"):
            batch.take("f1")


def test_another_credential_gets_nothing_that_was_remembered(git_server, repository, work):
    git_server.tokens = {"one", "two"}
    repository.commit(workspace("npm", 3))
    with Caller(workers=1) as caller:

        def worked_out(key, token):
            work.clear()
            login = secret("bearer", token=token)
            caller.follow(key, repository.url, "functions/f0", auth=login, finder=outside_needs)
            caller.answer(key)
            return work["answers"]

        first, again, other = worked_out(1, "one"), worked_out(2, "one"), worked_out(3, "two")
    assert again == 0 < first == other


def test_what_is_remembered_is_bounded(repository, monkeypatch):
    monkeypatch.setattr(answers, "MOST_BYTES", 8000)
    monkeypatch.setattr(parse_cache, "MOST_BYTES", 5000)
    repository.commit(workspace("npm", 4))
    with Caller(workers=1) as caller:
        follow(caller, repository)
        (followed,) = caller.poller._repositories.values()
        assert len(followed.answers.kept) == 1
        assert followed.answers.size <= 8000

    parsed = []
    parse = parse_cache.by_content(parsed.append)
    for letter in "aabacab":
        parse(letter.encode() * 2000)
    assert bytes(each[0] for each in parsed) == b"abcb"


def test_in_a_worktree_a_renamed_sibling_is_noticed(tmp_path):
    write(tmp_path, workspace("npm", 2) | project("npm", "libs/common", "other"))
    f0 = parse_function(function("f0", git("url", baseDir="functions/f0")))
    with closing(Worktree(tmp_path, SETTINGS, WorkQueue())) as worktree:

        def has_common():
            return "libs/common/package.json" in contents(worktree.snapshot(f0))

        assert not has_common()
        write(tmp_path, project("npm", "libs/common", "common"))
        eventually(has_common)
        write(tmp_path, project("npm", "libs/common", "third"))
        eventually(lambda: not has_common())
