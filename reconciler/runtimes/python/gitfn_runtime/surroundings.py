"""What libraries take for granted, and a pod with a read-only root and a bare user ID lacks."""

import contextlib
import os
import pwd
import tempfile
from pathlib import Path

from .kyma_paths import link_working_folder


def make_ordinary(source: Path) -> None:
    with contextlib.suppress(OSError):  # a missing source is the loader's to report
        work_in(source)
        link_working_folder()
    try:
        pwd.getpwuid(os.getuid())
    except KeyError:
        os.environ.setdefault("LOGNAME", os.environ.setdefault("USER", "function"))
    if not os.access(os.environ.get("HOME", ""), os.W_OK):
        with contextlib.suppress(OSError):
            _move_home()


def work_in(folder: Path) -> None:
    os.chdir(folder)
    os.environ["PWD"] = str(folder)


def _move_home() -> None:
    home = Path(tempfile.mkdtemp(prefix="home-"))
    if old := os.environ.get("HOME"):
        for entry in Path(old).glob(".*"):  # such as a Secret that is mounted at ~/.aws
            (home / entry.name).symlink_to(entry)
    os.environ["HOME"] = str(home)
