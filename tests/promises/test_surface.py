"""What was written against a release keeps working, unless the changelog gives the step."""

from pathlib import Path

import pytest

from tests.promises import surface

CHANGELOG = Path(__file__).parents[2] / "CHANGELOG.md"
RELEASED = {
    "chart .git.workers",
    "chart .git.workers takes integer",
    "command gitfn get",
    "command gitfn get --watch",
    "crd Function .status.rollout.hold",
    "metric gitfn_failures is a counter by (reason)",
}


def test_the_changelog_names_whatever_the_last_release_had_and_this_one_lacks():
    released = surface.released()
    newest_version = CHANGELOG.read_text().split("\n## ")[1]

    assert {fact.split()[0] for fact in released} == {
        *("chart", "command", "crd", "metric", "setting")
    }
    assert surface.unexcused(surface.breaks(released, surface.current()), newest_version) == []


@pytest.mark.parametrize(
    ("change", "name"),
    [
        ("chart .git.workers takes integer", "git.workers"),
        ("command gitfn get --watch", "gitfn get --watch"),
        ("command gitfn get needs --namespace", "--namespace"),
        ("metric gitfn_failures is a counter by (reason)", "gitfn_failures"),
    ],
)
def test_a_break_needs_its_name_in_the_changelog(change, name):
    found = surface.breaks(RELEASED, RELEASED ^ {change})

    assert surface.unexcused(found, "`gitfn get` has changed, and its workers.") == [change]
    assert surface.unexcused(found, f"`{name}` has changed.") == []


def test_no_line_excuses_the_loss_of_a_stored_field():
    lost = ["crd Function .status.rollout.hold"]

    assert surface.unexcused(lost, "`status.rollout.hold` is gone.") == lost
