"""A lost bundle is fetched again by the rules under which its revision was stored."""

from types import SimpleNamespace

import pytest

from gitsync import File, GitSettings, Poller, Snapshot
from reconciler.api.function.revision import Bundle
from reconciler.api.function.spec import parse_function
from reconciler.api.runtimes import layout_of
from reconciler.engine.source.reader import Sources, accepted_revision
from tests.git.reading import HostKeys
from tests.local.harness import function, git
from tests.servers.git_http import Gitlink
from tests.waiting import eventually


@pytest.mark.parametrize(
    ("url", "stored"),
    [("../lib.git", ["handler.py", "lib/lib.py"]), ("../gone.git", ["handler.py"])],
    ids=["as 0.2 fetched it", "a later commit with the same files"],
)
def test_an_old_revision_has_a_submodule_with_update_none_if_it_had_it(git_server, url, stored):
    library, repository = git_server.create("lib"), git_server.create("functions")
    files = {"handler.py": "", "lib": Gitlink(library.commit({"lib.py": ""}))}
    entry = f'[submodule "lib"]\npath = fn/lib\nurl = {url}\nupdate = none\n'
    commit = repository.commit({f"fn/{k}": v for k, v in files.items()} | {".gitmodules": entry})
    orders = parse_function(function("orders", git(repository, baseDir="fn")))
    layout, saved = layout_of("python"), []
    snapshot = Snapshot.of([File(path, b"") for path in stored], commit)
    revision = accepted_revision(snapshot, "origin", orders, layout).edited(
        defaults_version=None, bundle=Bundle.model_construct()
    )
    platform = SimpleNamespace(
        has_bundle=lambda *_: False, save_bundle=lambda _, found: saved.append(found.digest)
    )
    poller = Poller(GitSettings(workers=1), HostKeys(), lambda *_: None)
    sources = Sources(platform, poller)

    poller.start()
    try:
        eventually(lambda: sources.restore(orders, layout, revision))
    finally:
        poller.stop()

    assert saved == [snapshot.digest]
