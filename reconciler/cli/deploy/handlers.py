"""Finds the handler of a project that has no file of the usual name."""

import posixpath
import re
from collections.abc import Iterator

from auth import decode_text
from gitsync import Snapshot
from reconciler.api.model import Json
from reconciler.api.runtimes import LANGUAGES, Language
from reconciler.projects.project_files import SnapshotView, at, read_table

_STEMS = ("handler", "main", "app", "index", "server")
_NAMES = ("main", "handler", "app", "application", "default")
_DEFINES = {
    "python": r"^(?:(?:async )?def {name}\(\s*\w|{name}\s*(?::[^=\n]+)?=)",
    "nodejs": r"(?:^|; *)(?:export (?:(?:async )?function|const|let|var) {name}\b"
    r"|(?:module\.)?exports\.{name}\s*="
    r"|(?:export|module\.exports\s*=)\s*\{{[^}}]*\b{name}\b)",
}
_DEFAULT = r"(?:^|; *)(?:export default\b|module\.exports\s*=\s*[^{\s])"
# Google's functions-framework.
_REGISTERS = {
    "python": r"@functions_framework\.http\s+def (\w+)",
    "nodejs": r"\bfunctions\.http\(\s*['\"](\w+)",
}
_MODULE = re.compile(r"\w[-\w]*(/\w[-\w]*)*", re.ASCII)


def find_handler(snapshot: Snapshot) -> tuple[Language, Json] | None:
    """Its language, and the fields of the spec that name it."""
    view = SnapshotView(snapshot)
    for module, written_in in _candidates(view):
        for language, description in LANGUAGES.items():
            for extension in description.extensions if _MODULE.fullmatch(module) else ():
                text = decode_text(view.read(written_in + extension) or b"", "replace")
                if registered := re.search(_REGISTERS[language], text):
                    return language, {"handler": f"{module}.{registered[1]}", "signature": "http"}
                if name := _defined_in(text, language):
                    return language, {"handler": f"{module}.{name}"}
    return None


def _candidates(view: SnapshotView) -> Iterator[tuple[str, str]]:
    """Each module that could be the handler's, and the one that it is built from."""
    package = read_table(view, "package.json")
    if isinstance(main := at(package, "main"), str):
        module = posixpath.splitext(posixpath.normpath(main))[0]
        yield module, module
        if at(package, "scripts", "build"):
            yield from ((module, f"{top}{module.partition('/')[2]}") for top in ("src/", ""))
    packages = [f"{top}{name}/" for top in ("", "src/") for name in view.names(top.rstrip("/"))]
    packages = [each for each in packages if view.is_file(f"{each}__init__.py")]
    for folder in ("", "src/", *(each for each in packages if "test" not in each)):
        yield from ((folder + stem, folder + stem) for stem in _STEMS)


def _defined_in(text: str, language: Language) -> str | None:
    for name in _NAMES:
        pattern = _DEFINES[language].format(name=name)
        if (language, name) == ("nodejs", "default"):
            pattern = _DEFAULT
        if re.search(pattern, text, re.MULTILINE):
            return name
    return None
