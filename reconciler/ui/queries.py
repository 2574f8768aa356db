"""What a page asks once."""

from importlib.metadata import version

from reconciler.api.model import Json
from reconciler.api.runtimes import BUILT_IN
from reconciler.client.editing import inline_version
from reconciler.client.errors import ClientError
from reconciler.client.revision_files import (
    difference,
    files_of,
    kept_revision,
    lines_of,
)
from reconciler.client.stored_function import StoredFunction
from reconciler.client.views.failed_output import essential_lines
from reconciler.cluster.kinds import FUNCTION, FUNCTION_SET
from reconciler.ui.context import Context, Named

_LINES_AROUND = 3


def session(context: Context, is_new_page: bool = False) -> Json:
    site = context.site
    if is_new_page:
        site.forget_refusals()
    return {
        "title": site.title,
        "namespace": site.namespace,
        "isLocal": context.is_local,
        "hasPrometheus": context.prometheus is not None,
        "runtimes": [name for name, runtime in BUILT_IN.items() if not runtime.deprecated],
        "version": version("gitfn"),
    }


def rights(context: Context, namespace: Named) -> Json:
    site = context.site.within(namespace)
    verbs = {verb: site.may(verb, FUNCTION) for verb in ("create", "patch", "delete")}
    return verbs | {"patchSets": site.may("patch", FUNCTION_SET)}


def files(context: Context, namespace: Named, name: Named, revision: str, path: str = "") -> Json:
    """Every path, and one file's lines: by default, the handler's."""
    site = context.site.within(namespace)
    function = site.function(name)
    kept = kept_revision(function, revision)
    found = files_of(site, function, kept)
    if not path:
        module = _handler_module(function)
        stem = f"{kept.folder}/{module}." if kept.folder else f"{module}."
        path = next((each for each in found if each.startswith(stem)), min(found, default=""))
    file = found.get(path)
    return {
        "paths": sorted(found),
        "path": path,
        "size": file.size if file else None,
        "lines": lines_of(file.text) if file and file.text is not None else None,
    }


def excerpt(
    context: Context, namespace: Named, name: Named, revision: str, path: str, line: int
) -> Json | None:
    """The lines around the one that a failure names, if that is in a file of the revision."""
    site = context.site.within(namespace)
    function = site.function(name)
    kept = kept_revision(function, revision)
    found = files_of(site, function, kept)
    for each in (f"{kept.folder}/{path}", path.removeprefix("./")):
        if each in found and (text := found[each].text):
            first = max(line - _LINES_AROUND, 1)
            lines = lines_of(text)[first - 1 : line + _LINES_AROUND]
            return {"path": each, "first": first, "lines": lines}
    return None


def failed_output(context: Context, namespace: Named, name: Named) -> str | None:
    """The lines that matter of what a failed replica wrote."""
    site = context.site.within(namespace)
    output = site.failed_output(site.function(name))
    return "\n".join(essential_lines(output.text)) if output else None


def changes(context: Context, namespace: Named, name: Named, old: str, new: str) -> list[Json]:
    site = context.site.within(namespace)
    function = site.function(name)
    sides = [files_of(site, function, kept_revision(function, each)) for each in (old, new)]
    return [each._asdict() for each in difference(*sides)]


def inline_source(context: Context, namespace: Named, name: Named) -> Json:
    function = context.site.within(namespace).unwatched.function(name)
    if not (inline := function.inline):
        raise ClientError(f"The source of {name} is not inline. Change it where it comes from.")
    runtime = BUILT_IN.get(function.spec.get("runtime", ""))
    module = _handler_module(function)
    return {
        "version": inline_version(function),
        "source": inline.get("source", ""),
        "dependencies": inline.get("dependencies", ""),
        "files": inline.get("files", {}),
        "sourceName": module + runtime.description.extensions[0] if runtime else "Source",
        "dependenciesName": runtime.description.dependency_file if runtime else "Dependencies",
    }


def _handler_module(function: StoredFunction) -> str:
    """As a path."""
    return str(function.spec.get("handler", "handler.main")).rpartition(".")[0].replace(".", "/")
