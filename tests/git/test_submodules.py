"""Submodules under baseDir, and where credentials may follow them."""

import subprocess
from dataclasses import replace

import pytest

from gitsync import GitError, GitSettings, Snapshot, Source
from gitsync.content.submodule_grant import SubmoduleGrant, repository_path
from gitsync.fetching import Batch
from gitsync.urls import parse_url
from tests.git.reading import HANDLER, HostKeys, contents, files, read, refused, secret
from tests.servers.git_http import GIT_ENVIRONMENT, Gitlink, Link

WITH_LIBRARY = {**HANDLER, "lib/lib.py": "pinned"}


def library(server, name="lib"):
    repo = server.create(name)
    repo.pinned = repo.commit({"lib.py": "pinned"})
    repo.commit({"lib.py": "later"})
    return repo


def mount(repo, commit, url, path="fn/lib"):
    gitmodules = f'[submodule "any name"]\n\tpath = {path}\n\turl = {url}\n'
    return repo.commit({"fn/handler.py": "one", path: Gitlink(commit), ".gitmodules": gitmodules})


@pytest.mark.parametrize("version", [2, 0])
@pytest.mark.parametrize("url", ["../lib.git", "{}/lib.git", "git@127.0.0.1:lib.git"])
def test_a_submodule_on_the_same_host_gets_the_credentials(git_server, repo, url, version):
    git_server.tokens, git_server.version = {"tok"}, version
    mount(repo, library(git_server).pinned, url.format(git_server.url))
    repo.commit({"outside": Gitlink("a" * 40)})
    assert files(repo.url, "fn", auth=secret("bearer", token="tok")) == WITH_LIBRARY


def test_a_relative_url_works_over_ssh_and_on_disk(ssh_server):
    repo = ssh_server.create("functions")
    mount(repo, library(ssh_server).pinned, "../lib.git")
    key = secret("key", key=ssh_server.client_key.private())
    assert files(repo.url, "fn", auth=key) == files(str(repo.path), "fn") == WITH_LIBRARY
    assert ssh_server.connections == 1


def test_another_host_gets_no_credentials(git_server, repo, another_server):
    elsewhere = another_server()
    lib = library(elsewhere)
    mount(repo, lib.pinned, lib.url)
    token = secret("bearer", token="tok")
    assert files(repo.url, "fn", auth=token) == WITH_LIBRARY
    assert files(repo.url.replace("://", "://bot:tok@"), "fn") == WITH_LIBRARY

    elsewhere.tokens = {"tok"}
    message = refused("CredentialsRequired", repo.url, "fn", auth=token)
    assert message.startswith('submodule "fn/lib": ')
    assert "only to the host of the repository" in message
    assert not any(request.headers["Authorization"] for request in elsewhere.requests)


def test_submodules_nest_and_links_reach_into_them(git_server, repo):
    middle = git_server.create("group/middle")
    inner = mount(middle, library(git_server, "group/lib").pinned, "../lib.git")
    mount(repo, inner, "../group/middle.git", "vendor")
    repo.commit({"fn/lib": Link("../vendor/fn/lib")})
    assert files(repo.url, "fn") == files(repo.url, "vendor/fn") == WITH_LIBRARY


def test_a_submodule_that_cannot_be_had_is_never_an_empty_folder(git_server, repo):
    lib = library(git_server)
    for commit, url, reason in (
        ("a" * 40, lib.url, "CommitNotFound"),
        (lib.pinned, "../missing.git", "RepositoryNotFound"),
        (lib.pinned, lib.path, "InvalidSubmodule"),
        (lib.pinned, "ext::command", "InvalidURL"),
        (lib.pinned, "", "InvalidSubmodule"),
        (lib.pinned, '"unclosed', "InvalidSubmodule"),
    ):
        mount(repo, commit, url)
        assert 'submodule "fn/lib"' in refused(reason, repo.url, "fn")
    repo.commit({"fn/.sourceignore": "lib\n.*"})
    assert files(repo.url, "fn") == HANDLER


def test_gitmodules_includes_no_file_of_this_machine(git_server, repo, tmp_path):
    lib = library(git_server)
    mount(repo, lib.pinned, lib.url)
    (tmp_path / "modules").write_text(repo.git("show", "main:.gitmodules"))
    repo.commit({".gitmodules": f"[include]\n\tpath = {tmp_path / 'modules'}\n"})
    refused("InvalidSubmodule", repo.url, "fn")


ENTRY = '[submodule "lib"]\n\tpath = fn/lib\n'
GOOD, GONE, NONE = "\turl = ../lib.git\n", "\turl = ../gone.git\n", "\tupdate = none\n"
GITMODULES = {
    "update = none": ENTRY + GOOD + NONE,
    "update = none, and a URL that leads nowhere": ENTRY + GONE + NONE,
    "update = none, written otherwise": ENTRY + GONE + '\tUpdate = "none" ; why\r\n',
    "update = none, overruled": ENTRY + GOOD + NONE + "\tupdate = checkout\n",
    "settings that change no clone": ENTRY + GOOD + "\tbranch = main\n\tactive = false\n",
    "no file": None,
    "no entry": '[submodule "other"]\n\tpath = other\n' + GONE,
    "two entries": ENTRY + GONE + '[submodule "new"]\n\tpath = fn/lib\n' + GOOD,
    "an entry in two parts": ENTRY + '[submodule "x"]\n[submodule "lib"]\n' + GOOD,
    "quoting": '\ufeff[Submodule "a]\\"b"] path = "fn/lib" # c\n url = "./../l"i\\\nb.git/\n',
}


@pytest.mark.parametrize("case", GITMODULES)
def test_the_files_are_those_of_a_recursive_clone(git_server, repo, tmp_path, case):
    link = Gitlink(library(git_server).pinned)
    repo.commit({"fn/handler.py": "one", "fn/lib": link, ".gitmodules": GITMODULES[case]})
    clone = ["git", "clone", "--quiet", "--recurse-submodules", repo.url, tmp_path / "clone"]
    subprocess.run(clone, env=GIT_ENVIRONMENT, check=True)

    snapshot = read(repo.url, "fn")

    assert contents(snapshot) == contents(Snapshot.of_folder(clone[-1], GitSettings(), "fn"))
    has_warning = any('"fn/lib" is empty' in each for each in snapshot.warnings)
    assert has_warning == (case in ("no file", "no entry"))


def test_a_submodule_that_a_clone_leaves_empty_is_fetched_for_who_names_it(git_server, repo):
    link = Gitlink(library(git_server).pinned)
    repo.commit({"fn/handler.py": "one", "fn/lib": link, ".gitmodules": ENTRY + GOOD + NONE})
    plain = Source(repo.url, base_dir="fn")
    sources = {
        "as 0.2 stored it": replace(plain, takes_every_submodule=True),
        "included": replace(plain, include=("fn/lib",)),
        "plain": plain,
        "in it": replace(plain, base_dir="fn/lib"),
    }
    with Batch(sources, GitSettings(), HostKeys()) as batch:
        found = [contents(batch.take(name)) for name in sources]
    assert found == [WITH_LIBRARY, WITH_LIBRARY, HANDLER, {"lib.py": "pinned"}]

    repo.commit({".gitmodules": None})
    assert "no url in .gitmodules" in refused("InvalidSubmodule", repo.url, "fn/lib")


def test_a_hung_submodule_does_not_hold_up_other_folders(repo, another_server, caller):
    hung = another_server()
    hung.intercept = lambda http: hung.stopped.wait()
    for name in ("fn", "plain"):
        caller.follow(name, repo.url, name, "next")
        caller.answer(name)
    mount(repo, "a" * 40, f"{hung.url}/lib.git")
    repo.git("branch", "next", repo.commit({"plain/handler.py": "one"}))
    assert caller.sync("plain").error is None
    assert caller.seen["fn"].commit is None


@pytest.mark.parametrize(
    ("parent", "served", "declared"),
    [
        ("scm/key/r", "scm/key/lib", "ssh://git@127.0.0.1:7999/key/lib.git"),
        ("gitea/shop/r", "gitea/other/lib", "git@127.0.0.1:other/lib.git"),
        ("group/subgroup/r", "other/lib", "git@127.0.0.1:other/lib.git"),
    ],
)
def test_an_ssh_url_is_found_under_the_servers_prefix(git_server, parent, served, declared):
    repo = git_server.create(parent)
    mount(repo, library(git_server, served).pinned, declared)
    assert files(repo.url, "fn") == WITH_LIBRARY


def granted(*patterns):
    return SubmoduleGrant(patterns, "allowed.submodules")


@pytest.mark.parametrize("url", ["../shop/lib.git", "{}/shop/lib", "git@127.0.0.1:shop/lib.git"])
@pytest.mark.parametrize("is_token_in_url", [False, True])
def test_with_a_grant_only_the_named_submodules_get_the_credentials(
    git_server, repo, caller, url, is_token_in_url
):
    git_server.tokens, git_server.accounts = {"tok"}, {"bot": "tok"}
    mount(repo, library(git_server, "shop/lib").pinned, url.format(git_server.url))
    login = {"url": repo.url, "auth": secret("bearer", token="tok")}
    login = {"url": repo.url.replace("://", "://bot:tok@")} if is_token_in_url else login

    caller.follow("refused", base_dir="fn", submodules=granted("shop/other"), **login)

    assert "'shop/lib' is not in allowed.submodules" in str(
        caller.fails("refused", "InvalidSubmodule")
    )
    asked = [each for each in git_server.requests if "/lib" in each.path]
    assert {each.headers["Authorization"] for each in asked} == {None}
    caller.edit("refused", submodules=granted("shop/*"))
    caller.answer("refused", lambda seen: not seen.error)
    assert caller.files("refused") == WITH_LIBRARY


def test_what_one_grant_let_in_stays_hidden_from_another_in_the_same_fetch(ssh_server):
    repo = ssh_server.create("functions")
    mount(repo, library(ssh_server).pinned, "../lib.git")
    key = secret("key", key=ssh_server.client_key.private(), known_hosts=ssh_server.known_hosts())
    grants = {"first": None, "refused": granted(), "last": granted("*lib.git")}
    sources = {
        name: Source(repo.url, base_dir="fn", credentials=key, submodules=grant)
        for name, grant in grants.items()
    }

    with Batch(sources, GitSettings(), HostKeys()) as batch:
        assert contents(batch.take("first")) == contents(batch.take("last")) == WITH_LIBRARY
        with pytest.raises(GitError, match=r"is not in allowed\.submodules"):
            batch.take("refused")


def test_a_public_submodule_needs_no_grant(git_server, repo, caller):
    mount(repo, library(git_server).pinned, "../lib.git")
    caller.follow("f", repo.url, "fn", auth=secret("bearer", token="tok"), submodules=granted())
    assert (caller.answer("f").error, caller.files("f")) == (None, WITH_LIBRARY)


@pytest.mark.parametrize(
    "path", ["shop/../hr/pay", "shop/%2e%2e/hr/pay", "shop/%252e%252e/hr", "shop/a\\b", "shopping"]
)
def test_a_pattern_covers_no_path_that_leads_elsewhere(path):
    def is_covered(path):
        return granted("shop/*").covers(repository_path(parse_url(f"https://h/{path}.git")))

    assert (is_covered("shop/lib"), is_covered(path)) == (True, False)
