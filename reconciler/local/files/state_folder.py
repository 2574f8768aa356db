"""The state folder: what `gitfn run` must remember when it starts again.

format                       the version of this layout
lock                         held by the one gitfn that uses the folder
control.json                 where the control port is, and its token
known_hosts/NAMESPACE        SSH host keys that were trusted on first use
functions/NAMESPACE/NAME/    status.json, provenance.json, bundles/, settings/, pins/;
                             in a set, member.json
sets/NAMESPACE/NAME.json     a set's history
replicas/                    the running processes' folders; emptied at each start

While the disk is full or read-only, everything but bundles is kept in memory and written later, so
that a rollback never waits for the disk.
"""

import fcntl
import hashlib
import json
import os
import shutil
import tarfile
import tempfile
import threading
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path
from typing import IO

from auth.users_host_keys import UsersHostKeys
from gitsync import Snapshot
from reconciler.api.function.revision import Bundle, Revision
from reconciler.api.function.settings import Settings
from reconciler.api.function.spec import parse_function
from reconciler.api.function.status import NewerFormat, parse_status
from reconciler.api.model import Json
from reconciler.api.reasons import Reason
from reconciler.api.sets.status import FunctionSetStatus
from reconciler.engine import Key, Problem
from reconciler.local.files.provenance import Provenance
from reconciler.local.files.writing import SCRATCH_PREFIX, BufferedFiles, write_atomically

FORMAT = "1"
_MEMBER = "member.json"
_PROVENANCE = "provenance.json"
_RETRY_SECONDS = 1.0


class StateError(Exception):
    """The folder cannot be used. The message says why, and what to do."""


class StateFolder:
    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self.replicas = self.path / "replicas"
        self.host_keys = UsersHostKeys(self.path / "known_hosts")
        self.on_change: Callable[[Key], None] = lambda _: None
        """Called when a Function's `write_error` has changed."""
        self._function_files: dict[Key, BufferedFiles] = {}
        self._set_files = BufferedFiles()
        self._closed = threading.Event()
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._check_format()
            self._lock = self._take_lock()
            shutil.rmtree(self.replicas, ignore_errors=True)
            self.replicas.mkdir(mode=0o700, exist_ok=True)
        except OSError as error:
            raise StateError(f"cannot use the state folder {path}: {error.strerror}") from error
        threading.Thread(target=self._keep_flushing, name="state", daemon=True).start()

    def function(self, key: Key) -> "FunctionState":
        files = self._function_files.setdefault(key, BufferedFiles(lambda: self.on_change(key)))
        return FunctionState(self._folder_of(key), files)

    def provenances(self) -> dict[Key, Provenance]:
        """A Function that was stored without one is taken to be whichever has its name."""
        found = {}
        for path in self.path.glob(f"functions/*/*/{_PROVENANCE}"):
            with suppress(OSError, ValueError):
                found[Key(*path.parts[-3:-1])] = Provenance.model_validate_json(path.read_bytes())
        return found

    def remove(self, key: Key) -> None:
        """Remove all that is stored of a Function, in one step. Raises OSError."""
        folder = self._folder_of(key)
        if files := self._function_files.pop(key, None):
            files.discard()
        if folder.exists():
            with tempfile.TemporaryDirectory(dir=self.replicas) as trash:
                folder.rename(Path(trash, key.name))

    def members(self, namespace: str) -> list[Json]:
        """The Functions that sets have written. A set makes a lost one again."""
        found = []
        for path in sorted((self.path / "functions" / namespace).glob(f"*/{_MEMBER}")):
            with suppress(OSError, ValueError, AttributeError):
                parse_function(manifest := json.loads(path.read_bytes()))
                found.append(manifest)
        return found

    def read_set_history(self, key: Key) -> Json:
        """Empty if it is lost or damaged: a set runs without."""
        with suppress(OSError, ValueError):
            stored = self._set_files.read(self._set_file(key)) or b""
            return FunctionSetStatus.model_validate_json(stored).to_json()
        return {}

    def write_set_history(self, key: Key, history: Json | None) -> None:
        """None removes it."""
        self._set_files.write(self._set_file(key), _encoded(history))

    def close(self) -> None:
        self._closed.set()
        self._flush()
        shutil.rmtree(self.replicas, ignore_errors=True)
        self._lock.close()

    def _keep_flushing(self) -> None:
        while not self._closed.wait(_RETRY_SECONDS):
            self._flush()

    def _flush(self) -> None:
        for files in [*self._function_files.values(), self._set_files]:
            files.flush()

    def _folder_of(self, key: Key) -> Path:
        return self.path / "functions" / key.namespace / key.name

    def _set_file(self, key: Key) -> Path:
        return self.path / "sets" / key.namespace / f"{key.name}.json"

    def _check_format(self) -> None:
        marker = self.path / "format"
        # A first start that was cut short leaves, at most, an empty marker or its scratch file.
        if all(_is_unfinished(path) for path in self.path.iterdir()):
            write_atomically(marker, lambda file: file.write(f"{FORMAT}\n".encode()))
            (self.path / ".gitignore").write_text("*\n")
        elif not marker.exists():
            raise StateError(f"{self.path} holds other files; give --state-dir a folder of its own")
        elif marker.read_text(errors="replace").strip() != FORMAT:
            raise StateError(
                f"{self.path} was written by another release of gitfn; "
                "upgrade gitfn, or name another --state-dir"
            )

    def _take_lock(self) -> IO[str]:
        lock = (self.path / "lock").open("a+")
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            with lock:
                lock.seek(0)
                raise StateError(
                    f"another gitfn (process {lock.read().strip()}) is using {self.path}; "
                    "stop it, or name another --state-dir"
                ) from None
        lock.truncate(0)
        lock.write(f"{os.getpid()}\n")
        lock.flush()
        return lock


class FunctionState:
    def __init__(self, path: Path, files: BufferedFiles) -> None:
        self._files = files
        self._status = path / "status.json"
        self._member = path / _MEMBER
        self._provenance = path / _PROVENANCE
        self._bundles = path / "bundles"
        self._settings = path / "settings"
        self._pins = path / "pins"

    @property
    def write_error(self) -> str | None:
        """Why some of it is only in memory, if so."""
        return self._files.error

    def read_status(self) -> Json:
        try:
            if (stored := self._files.read(self._status)) is None:
                return {}
            status: Json = json.loads(stored)
            parse_status({"status": status})
        except NewerFormat as error:
            raise StateError(f"{self._status}: {error}") from error
        except (OSError, ValueError, AttributeError, TypeError) as error:
            message = f"{self._status} cannot be read; delete it to start without its history"
            raise StateError(message) from error
        return status

    def write_status(self, status: Json) -> None:
        self._files.write(self._status, json.dumps(status, indent=2).encode())

    def write_provenance(self, provenance: Provenance) -> None:
        self._files.write(self._provenance, _encoded(provenance.to_json()))

    def is_unclaimed(self) -> bool:
        """Whether there is state, with nothing to say whose it is."""
        exists = self._files.exists
        return exists(self._status) and not (exists(self._provenance) or exists(self._member))

    def write_member(self, manifest: Json | None) -> None:
        self._files.write(self._member, _encoded(manifest))

    def save_bundle(self, snapshot: Snapshot) -> Bundle:
        """Raises OSError."""
        incoming = self._bundles / "incoming"
        write_atomically(incoming, snapshot.write_archive)
        bundle = Bundle(sha256=_sha256(incoming), size=incoming.stat().st_size)
        incoming.replace(self._path_of(bundle))
        return bundle

    def has_bundle(self, bundle: Bundle) -> bool:
        return self._path_of(bundle).exists()

    def read_bundle(self, sha256: str) -> bytes:
        """Empty if it is not kept."""
        path = self._path_of(Bundle(sha256=sha256, size=0))
        return path.read_bytes() if path.exists() else b""

    def save_settings(self, settings: Settings) -> None:
        if not self._files.exists(path := self._settings / f"{settings.digest}.json"):
            self._files.write(path, _encoded(settings.to_json()))

    def read_settings(self, digest: str) -> Settings | None:
        """None if they are lost or damaged."""
        with suppress(OSError, ValueError):
            stored = self._files.read(self._settings / f"{digest}.json") or b""
            return Settings.read(json.loads(stored), digest)
        return None

    def unpack(self, bundle: Bundle | None, folder: Path) -> None:
        if bundle is None or not self._is_intact(bundle):
            raise Problem(
                Reason.BUNDLE_MISSING, "its stored files are lost or damaged", transient=True
            )
        folder.mkdir()
        # We wrote it, from checked names, and the digest shows that it has not changed since.
        with tarfile.open(self._path_of(bundle)) as archive:
            for member in archive:
                path = folder / member.name
                path.parent.mkdir(parents=True, exist_ok=True)
                if content := archive.extractfile(member):
                    with path.open("wb") as file:
                        shutil.copyfileobj(content, file)
                    path.chmod(member.mode)

    def read_pins(self, dependencies: str, toolchain: str) -> str | None:
        pins = self._files.read(self._pins / f"{dependencies}-{toolchain}")
        return None if pins is None else pins.decode()

    def write_pins(self, dependencies: str, toolchain: str, pins: str) -> None:
        if self._bundles.exists():  # an install may end after its Function was deleted
            self._files.write(self._pins / f"{dependencies}-{toolchain}", pins.encode())

    def rename_pins(self, dependencies: str, old: str, new: str) -> None:
        if (pins := self.read_pins(dependencies, old)) is not None:
            self.write_pins(dependencies, new, pins)
            self._files.write(self._pins / f"{dependencies}-{old}", None)

    def collect(self, keep: Collection[Revision]) -> None:
        """Remove the files of all other revisions, once the status on disk no longer names them."""
        if self.write_error is None:
            with suppress(OSError):  # the next pass tries again
                for path in self._unused_files(keep):
                    path.unlink(missing_ok=True)

    def _unused_files(self, keep: Collection[Revision]) -> list[Path]:
        bundles = {self._path_of(kept.bundle) for kept in keep if kept.bundle}
        settings = {f"{kept.settings}.json" for kept in keep}
        digests = {digest for kept in keep for digest in (kept.dependencies or {}).values()}
        digests.update(kept.digest for kept in keep)
        digests.update(it.inputs or "" for kept in keep for it in (kept.installs or {}).values())
        return [
            *(it for it in self._bundles.glob("*") if it not in bundles),
            *(it for it in self._settings.glob("[!.]*") if it.name not in settings),
            *(it for it in self._pins.glob("[!.]*") if it.name.partition("-")[0] not in digests),
        ]

    def _is_intact(self, bundle: Bundle) -> bool:
        path = self._path_of(bundle)
        if path.exists() and _sha256(path) != bundle.sha256:
            path.unlink()  # so that the engine makes it again
        return path.exists()

    def _path_of(self, bundle: Bundle) -> Path:
        return self._bundles / f"{bundle.sha256}.tar.gz"


def _is_unfinished(path: Path) -> bool:
    return path.name.startswith(SCRATCH_PREFIX) or (
        path.name == "format" and not path.stat().st_size
    )


def _encoded(content: Json | None) -> bytes | None:
    return None if content is None else json.dumps(content).encode()


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
