"""Python modules, as files of a project."""

from gitsync import RepositoryView
from reconciler.projects.project_files import join

MODULE = r"[A-Za-z_][A-Za-z0-9_]{0,63}(?:\.[A-Za-z_][A-Za-z0-9_]{0,63}){0,7}"
FOLDER = r"[A-Za-z0-9_][-A-Za-z0-9_]{0,63}(?:/[A-Za-z0-9_][-A-Za-z0-9_]{0,63}){0,7}"


def file_of(view: RepositoryView, folder: str, module: str) -> str | None:
    """Where the server would find the module, in the folder or its `src`."""
    stem = module.replace(".", "/")
    names = (f"{top}{stem}{end}" for top in ("", "src/") for end in (".py", "/__init__.py"))
    return next((path for name in names if view.is_file(path := join(folder, name))), None)
