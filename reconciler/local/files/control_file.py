"""How a command finds a running `gitfn run`, and proves that it is the same user's.

The state folder holds `control.json`. The run keeps that file locked, which tells it from one that
a killed run left behind, and links it from the user's state folder under its port.
"""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal

import platformdirs
from pydantic import Field

from reconciler.api.model import Model
from reconciler.control.owner_only import new_token

_FILE = "control.json"


class ControlFile(Model):
    version: Literal[1] = 1
    url: str
    """Of the control port, on loopback."""
    gateway: str
    token: str = Field(repr=False, pattern=r"^[\w-]{32,}$")
    manifests: str

    @property
    def port(self) -> int:
        return int(self.url.rpartition(":")[2])


def token_for(state: Path) -> str:
    """That of the last run, so that an open dashboard outlasts a restart."""
    try:
        return ControlFile.model_validate_json((state / _FILE).read_bytes()).token
    except (OSError, ValueError):
        return new_token()


@contextmanager
def published(where: ControlFile, state: Path) -> Iterator[None]:
    """Raises OSError."""
    path, link = state / _FILE, _links() / str(where.port)
    path.unlink(missing_ok=True)
    with open(path, "x", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        file.write(where.model_dump_json())
        file.flush()
        link.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        link.unlink(missing_ok=True)
        link.symlink_to(path)
        try:
            yield
        finally:
            link.unlink(missing_ok=True)


def runs_on_this_machine() -> list[ControlFile]:
    found = {}
    for link in sorted(_links().glob("*")):
        with suppress(OSError, ValueError), link.open("rb") as file:
            try:
                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                where = ControlFile.model_validate_json(file.read())
                found[where.url] = where
    return list(found.values())


def _links() -> Path:
    return platformdirs.user_state_path("gitfn") / "running"
