import contextlib
import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from reconciler.engine import Problem
from reconciler.local.install.folder_cache import FolderCache


def fill(folder):
    (folder / "file").write_text("whole")


def test_a_folder_is_built_once_for_all_who_ask_at_once(tmp_path):
    builds, together = [], threading.Barrier(4)

    def ask(_):
        with contextlib.closing(FolderCache(tmp_path)) as cache:
            together.wait()
            folder = cache.folder("layer", lambda new: builds.append(fill(new)))
            return (folder / "file").read_text()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(ask, range(4))) == ["whole"] * 4
    assert len(builds) == 1


def test_a_failed_build_leaves_nothing_behind(tmp_path):
    def fail(folder):
        (folder / "half").touch()
        raise OSError("disk full")

    with contextlib.closing(FolderCache(tmp_path)) as cache:
        with pytest.raises(OSError, match="disk full"):
            cache.folder("layer", fail)
        assert [file.name for file in cache.folder("layer", fill).glob("[!.]*")] == ["file"]


def test_only_what_is_old_and_unused_is_collected(tmp_path):
    with contextlib.closing(FolderCache(tmp_path)) as ended:
        old, recent = ended.folder("old", fill), ended.folder("recent", fill)
    with contextlib.closing(FolderCache(tmp_path)) as running:
        in_use = running.folder("in-use", fill)
        for folder in (old, in_use):
            os.utime(folder.with_suffix(".use"), (0, 0))

        FolderCache(tmp_path).collect()

    assert [folder.exists() for folder in (old, recent, in_use)] == [False, True, True]


@pytest.mark.parametrize(("days", "is_kept"), [(29, True), (31, False)])
def test_an_unused_folder_is_kept_for_a_month(tmp_path, days, is_kept):
    with contextlib.closing(FolderCache(tmp_path)) as ended:
        folder = ended.folder("layer", fill)

    FolderCache(tmp_path, clock=lambda: time.time() + days * 86400).collect()

    assert folder.exists() == is_kept


def test_a_cache_that_cannot_be_made_names_the_remedy(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(Problem, match=r"cannot write to .*; set XDG_CACHE_HOME"):
        FolderCache(tmp_path / "file").folder("layer", fill)


@pytest.mark.parametrize("damage", [Path.unlink, lambda file: file.write_text("cut")])
def test_a_damaged_folder_is_built_again(tmp_path, damage):
    with contextlib.closing(FolderCache(tmp_path)) as earlier:
        damage(earlier.folder("layer", fill) / "file")

    with contextlib.closing(FolderCache(tmp_path)) as cache:
        assert (cache.folder("layer", fill) / "file").read_text() == "whole"


def test_the_oldest_folders_make_room(tmp_path):
    folders = []
    for number in range(4):
        with contextlib.closing(FolderCache(tmp_path, most_bytes=2 * len("whole"))) as cache:
            folders.append(cache.folder(f"layer-{number}", fill))
            os.utime(folders[-1].with_suffix(".use"), (0, time.time() - 100 + number))

    assert [folder.exists() for folder in folders] == [False, False, True, True]


def test_a_discarded_folder_stays_for_whoever_else_uses_it(tmp_path):
    one, other = FolderCache(tmp_path), FolderCache(tmp_path)
    folder = one.folder("layer", fill)
    other.folder("layer", fill)

    one.discard("layer")
    assert folder.exists()
    other.discard("layer")
    assert list(folder.parent.iterdir()) == []
