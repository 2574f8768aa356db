"""A Function's files at one moment, and the bundle that carries them."""

import gzip
import hashlib
import io
import tarfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from gitsync.content.files import File, show_largest, unsafe_path
from gitsync.content.folder import read_folder
from gitsync.content.gathering import Ask
from gitsync.content.needs import Finder
from gitsync.content.recipe import Recipe
from gitsync.paths import encode_name, is_safe_name
from gitsync.settings import GitSettings


@dataclass(frozen=True, slots=True)
class Snapshot:
    """`digest` covers the files' names, modes and content, and `folder`.

    Paths are from the source's own folder. If it needs files outside that, they are from the
    repository's root, and `folder` is the source's place among them.
    """

    commit: str
    subject: str
    digest: str
    files: tuple[File, ...]
    folder: str = ""
    signer: str = ""
    """Whose signature was verified, if any was."""
    author: str = ""
    """The name of the commit's author."""
    warnings: tuple[str, ...] = ()
    """About what the commit has and the files lack."""

    @classmethod
    def of(cls, files: Iterable[File], commit: str = "", folder: str = "") -> "Snapshot":
        ordered = tuple(sorted(files, key=lambda file: encode_name(file.path)))
        # No file's path starts with a slash.
        digest = hashlib.sha256(b"/%s\0" % encode_name(folder) if folder else b"")
        for file in ordered:
            if not all(map(is_safe_name, file.path.split("/"))):
                raise unsafe_path(file.path)
            digest.update(b"%s\0%d %d\0" % (encode_name(file.path), file.executable, file.size))
            for chunk in file.chunks():
                digest.update(chunk)
        return cls(commit, "", digest.hexdigest(), ordered, folder)

    @classmethod
    def of_folder(
        cls,
        path: Path | str,
        settings: GitSettings,
        base_dir: str = "",
        include: Iterable[str] = (),
        finder: Finder | None = None,
        ask: Ask | None = None,
    ) -> "Snapshot":
        """A folder of the checkout at `path` as it is on disk, by the same rules as a commit's."""
        files, folder = read_folder(Path(path), Recipe.of(base_dir, include, finder), settings, ask)
        return cls.of(files, folder=folder)

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files)

    def largest_files(self) -> str:
        return show_largest((file.path, file.size) for file in self.files)

    def archive(self) -> bytes:
        """The bundle: a tar.gz that is the same whenever the files are."""
        buffer = io.BytesIO()
        self.write_archive(buffer)
        return buffer.getvalue()

    def write_archive(self, output: IO[bytes]) -> None:
        """Write the bundle without holding it, or any large file, in memory."""
        with gzip.GzipFile("", "wb", compresslevel=6, fileobj=output, mtime=0) as archive:
            for file in self.files:
                header = tarfile.TarInfo(file.path)
                header.size = file.size
                header.mode = 0o755 if file.executable else 0o644
                # GNU headers hold a name of any length as plain bytes, which every tar reads.
                archive.write(header.tobuf(tarfile.GNU_FORMAT, "utf-8", "surrogateescape"))
                archive.writelines(file.chunks())
                archive.write(bytes(-file.size % tarfile.BLOCKSIZE))
            archive.write(bytes(2 * tarfile.BLOCKSIZE))
