"""What the survey makes of a Node.js workspace, with no manager run."""

import pytest

from reconciler.projects.nodejs_locks import published_in
from tests.installs.projects import package
from tests.installs.steps import survey_of

LOCKS = {
    "npm": '{"packages": {"node_modules/@a/b": {"peerDependencies": {"core": "*"}},'
    '"node_modules/core": {"link": true}, "node_modules/db": {"name": "other"},'
    '"fn": {"dependencies": {"db": "1"}}}}',
    "pnpm": "importers:\n  fn:\n    db:\n      version: link:../db\npackages:\n"
    "  '@a/b@1.0.0':\n    dependencies:\n      core: link:libs/core\n",
    "yarn": '"@a/b@npm:^1, @a/b@npm:^1.1":\n  dependencies:\n    core: "npm:*"\n'
    "  bin:\n    db: a\n\n"
    '"db@npm:*, db@workspace:db":\n  dependencies:\n    style: "npm:1"\n',
}
ROOT = {"package.json": package("root", workspaces=["fn", "libs/*"])}


@pytest.mark.parametrize("manager", LOCKS)
@pytest.mark.parametrize(("start", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_a_lock_tells_the_indexs_packages_from_members(manager, start, newline):
    content = (start + LOCKS[manager].replace("\n", newline)).encode()

    assert published_in(content, manager) == ({"@a/b"}, {"core": {"*"}})


@pytest.mark.parametrize(
    ("span", "version", "is_warned_of"),
    [("^2", "1.0.0", True), ("^1", "1.0.0", False), ("*", "1.0.0-rc.1", False)],
)
def test_a_range_that_a_sibling_does_not_fit_is_warned_of(span, version, is_warned_of):
    files = ROOT | {
        "fn/package.json": package("fn", {"db": span}),
        "libs/db/package.json": package("db", version=version),
    }

    assert bool(survey_of(files).warnings) is is_warned_of


@pytest.mark.parametrize(("span", "members"), [("^1", ["fn"]), ("workspace:*", ["fn", ""])])
def test_a_root_named_like_a_library_is_fetched_only_if_it_is_meant(span, members):
    files = ROOT | {"fn/package.json": package("fn", {"root": span})}

    assert survey_of(files).members == members


def test_a_member_of_two_workspaces_installs_from_the_one_with_the_lock():
    files = {
        "package.json": package("root", workspaces=["apps/**"]),
        "package-lock.json": "{}",
        "apps/web/package.json": package("web", workspaces=["fn"]),
        "apps/web/fn/package.json": package("fn", {"demo": "1"}),
    }

    assert survey_of(files, "apps/web/fn").file == "package-lock.json"


def test_settings_that_hold_themselves_are_read_once():
    settings = "packages: [fn]\npatchedDependencies: &all {a: fixes/a.patch, b: *all}"
    files = {"pnpm-workspace.yaml": settings, "fixes/a.patch": "", "fn/package.json": "{}"}

    assert "fixes/a.patch" in survey_of(files).inputs
