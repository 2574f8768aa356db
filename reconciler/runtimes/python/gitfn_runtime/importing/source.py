"""Makes the Function's files importable, in the layouts that projects have.

A file may be imported by several names: `prices`, `.prices`, `shop.web` and `src.shop.web`. It is
one module, under the name that came first.
"""

import builtins
import functools
import importlib
import importlib.util
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any

from ..output import warn
from . import libraries
from .aliases import Aliases

_PACKAGE = "function_source"  # the source folder, for relative imports that reach it
# Loaded by the server's libraries, which keep their copy, and likely names for a project's files.
_YIELDED = {"click", "h11", "secrets", "uvicorn", "platform", "configparser"}


def add_source(source: Path, module: str, folder: str = "") -> str:
    """Put the source on the import path, with `folder` of it first.

    Returns the name under which the handler's module is to be imported.
    """
    root = source / folder
    libraries.forget({name for name in _YIELDED if (root / f"{name}.py").is_file()})
    sys.meta_path.insert(sys.meta_path.index(PathFinder), _SourceFinder(source))
    _let_relative_imports_reach(source)
    sys.path[:0] = dict.fromkeys([str(root), str(source)])
    if src := _src_folder(root):
        inside = module.removeprefix("src.")
        if "." in inside and file_of(src, inside) and not file_of(root, inside):
            sys.path.insert(0, str(src))
            return inside
        sys.path.append(str(src))  # last, so that it hides no library
    return module


def initialise_source() -> None:
    """Run the source's `__init__.py`. If it fails, so does each import that needs it."""
    try:
        importlib.import_module(_PACKAGE)
    except (Exception, SystemExit) as error:  # noqa: BLE001 - it may be for another platform
        warn(f"__init__.py failed, so nothing can be imported from it: {error!r}")


def locate(root: Path, module: str) -> Path | None:
    """The module's file, in the source or among the libraries. It imports nothing."""
    others = [Path(folder) for folder in sys.path if not folder.startswith(sys.base_prefix)]
    found = (file_of(folder, module) for folder in (root, *others, _src_folder(root)) if folder)
    return next(filter(None, found), None)


def _src_folder(root: Path) -> Path | None:
    """The folder `src`, unless it is a package itself."""
    src = root / "src"
    return src if src.is_dir() and not (src / "__init__.py").exists() else None


def file_of(folder: Path, module: str) -> Path | None:
    stem = module.replace(".", "/")
    files = (folder / stem / "__init__.py", folder / f"{stem}.py")
    return next((file for file in files if file.is_file()), None)


class _SourceFinder:
    """Finds modules as Python does, but loads no file of the source a second time."""

    def __init__(self, source: Path) -> None:
        self._source = source
        self._names: dict[str, str] = {}  # by file

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = self._package() if name == _PACKAGE else PathFinder.find_spec(name, path, target)
        if spec and spec.origin and _is_own(spec.origin, self._source):
            first = self._names.get(spec.origin, name)
            if first != name and first in sys.modules:
                return Aliases(lambda _: first).find_spec(name, path)
            self._names[spec.origin] = name
        return spec

    def _package(self) -> ModuleSpec | None:
        if (file := self._source / "__init__.py").is_file():
            return importlib.util.spec_from_file_location(_PACKAGE, file)
        spec = ModuleSpec(_PACKAGE, None, is_package=True)
        spec.submodule_search_locations = [str(self._source)]
        return spec


def _let_relative_imports_reach(source: Path) -> None:
    """Python refuses one that leaves the top package, before any finder is asked."""
    plain = builtins.__import__

    def importing(
        name: str,
        globals: Any = None,  # noqa: A002 - callers name these arguments
        locals: Any = None,  # noqa: A002
        fromlist: Any = (),
        level: int = 0,
    ) -> ModuleType:
        if level and globals and (package := _package_within(source, globals, level)):
            if not globals.get("__package__"):
                globals["__package__"] = package  # for `import_module(".prices", __package__)`
            return plain(name, {"__package__": package}, None, fromlist, level)
        return plain(name, globals, locals, fromlist, level)

    # `warnings` and others skip frames of this name when they look for the importer.
    importing.__code__ = importing.__code__.replace(co_filename="<frozen importlib._bootstrap>")
    builtins.__import__ = functools.update_wrapper(importing, plain)


def _package_within(source: Path, module: dict[str, Any], level: int) -> str | None:
    """The module's package as seen from the source, if its own name is too short for `level`."""
    package, file = module.get("__package__") or _PACKAGE, module.get("__file__") or ""
    if (package != _PACKAGE and level <= package.count(".") + 1) or not _is_own(file, source):
        return None
    return ".".join([_PACKAGE, *Path(file).parent.relative_to(source).parts])


def _is_own(file: str, source: Path) -> bool:
    """Dependencies are in the source's folder too, below a hidden one."""
    return file.startswith(f"{source}/") and "/." not in file[len(str(source)) :]
