"""`--from`: a file, a folder or a zip, as inline source."""

import base64
import posixpath
import stat
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path

from gitsync import GitError, GitSettings, Snapshot
from gitsync.content.files import show_largest
from gitsync.content.folder import NOT_SOURCE
from gitsync.settings import show_size
from reconciler.api.function.source import MOST_BYTES
from reconciler.api.model import Json
from reconciler.api.runtimes import LANGUAGES, Layout
from reconciler.cli.deploy.checkout import find_checkout
from reconciler.cli.deploy.private_files import is_private
from reconciler.cli.output import note
from reconciler.client.errors import ClientError

Files = Mapping[str, bytes]


def read_upload(path: Path, module: str) -> Files:
    """A single file is the handler's, whatever it is called."""
    if path.is_dir():
        return _read_folder(path)
    if path.suffix.lower() == ".zip":
        return _read_zip(path, module)
    content = path.read_bytes()
    _check_size(path, {path.name: len(content)})
    return {module + path.suffix: content}


def inline_of(files: Files, module: str, layout: Layout) -> Json:
    """`spec.source.inline`."""
    files = _without_secrets(files, module)
    texts = {path: text for path, content in files.items() if (text := _text(content)) is not None}
    spellings = [layout.extension, *([".mjs", ".cjs"] if layout.extension == ".js" else []), ""]
    handler = next((module + ending for ending in spellings if module + ending in files), None)
    if handler is None and any(module + each in files for each in LANGUAGES["nodejs"].extensions):
        raise ClientError(
            f"--from writes the handler as {module}{layout.extension}, which yours is not. "
            "Deploy TypeScript from git, or compile it first."
        )
    if handler is None:
        raise ClientError(
            f"--from holds no {module}{layout.extension}. "
            "Build it first, name another file with --handler MODULE.FUNCTION, "
            "or another language with --runtime."
        )
    if not texts.get(handler):
        raise ClientError(f"--from: {handler} is empty, or is not UTF-8 text.")
    binary = {path: base64.b64encode(files[path]).decode() for path in files if path not in texts}
    inline = {
        "source": texts.pop(handler),
        "dependencies": texts.pop(layout.dependency_file or "", None),
        "files": texts,
        "binaryFiles": binary,
    }
    return {field: value for field, value in inline.items() if value}


def _without_secrets(files: Files, module: str) -> Files:
    private = sorted(path for path, content in files.items() if is_private(path, content))
    remedy = "Pass variables with --secret-env, and files with spec.secretMounts."
    for path in private:
        if posixpath.splitext(path)[0] == module:
            raise ClientError(f"--from: {path} holds a private key. {remedy}")
    if private:
        note(f"Left out, since a spec is no place for secrets: {', '.join(private)}. {remedy}")
    return {path: content for path, content in files.items() if path not in private}


def _read_folder(path: Path) -> Files:
    """What a commit of it would hold, so the ignore files above it count too."""
    checkout = find_checkout(path)
    try:
        root, base = (checkout.root, checkout.folder) if checkout else (path, "")
        snapshot = Snapshot.of_folder(root, GitSettings(), base)
    except GitError as error:
        raise ClientError(f"--from {path}: {error}") from None
    files = {file.path: file.content for file in snapshot.files}
    _check_size(path, {name: len(content) for name, content in files.items()})
    return files


def _read_zip(path: Path, module: str) -> Files:
    try:
        with zipfile.ZipFile(path) as archive:
            members = {
                name: member
                for member in archive.infolist()
                # Windows PowerShell writes backslashes.
                for name in [member.filename.replace("\\", "/").removeprefix("./")]
                if name and not name.endswith("/") and not _is_junk(name)
            }
            _check_size(path, {name: member.file_size for name, member in members.items()})
            for name, member in members.items():
                if stat.S_ISLNK(member.external_attr >> 16):
                    raise ClientError(f"{path}: {name} is a symbolic link. Zip the file itself.")
            files = {name: archive.read(member) for name, member in members.items()}
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError):
        raise ClientError(f"{path} is not a readable zip. Is it damaged or encrypted?") from None
    return _unwrapped(files, module)


def _unwrapped(files: Files, module: str) -> Files:
    """A zip of a folder has that folder around everything."""
    tops = {name.partition("/")[:2] for name in files}
    if len(tops) != 1 or any(name.startswith(f"{module}.") for name in files):
        return files
    top, slash = tops.pop()
    if not slash or top in ("", ".."):
        return files
    return {name.removeprefix(f"{top}/"): content for name, content in files.items()}


def _is_junk(path: str) -> bool:
    return not NOT_SOURCE.isdisjoint(path.split("/"))


def _check_size(path: Path, sizes: Mapping[str, int]) -> None:
    if (size := sum(sizes.values())) > MOST_BYTES:
        raise ClientError(
            f"{path} holds {show_size(size)}, and --from takes {show_size(MOST_BYTES)}. Use git, "
            f"or leave files out with .sourceignore. The largest: {show_largest(sizes.items())}"
        )


def _text(content: bytes) -> str | None:
    try:
        return None if b"\0" in content else content.decode()
    except UnicodeDecodeError:
        return None
