"""Finds what a project with no handler file names as its server."""

from collections.abc import Callable, Mapping

from gitsync import RepositoryView
from reconciler.api.function.revision import Application
from reconciler.api.runtimes import Language
from reconciler.projects.applications.django import find_django
from reconciler.projects.applications.nodejs import find_nodejs
from reconciler.projects.applications.python import find_python

__all__ = ["find_applications", "find_django"]

_FINDERS: Mapping[Language, Callable[[RepositoryView, str], Application | None]] = {
    "python": find_python,
    "nodejs": find_nodejs,
}


def find_applications(view: RepositoryView, folder: str) -> dict[str, Application]:
    """By language, since an edit may change the runtime of the same files."""
    found = ((language, find(view, folder)) for language, find in _FINDERS.items())
    return {language: application for language, application in found if application}
