"""The variables that limit how long a server's work may take, read as the servers read them."""

import posixpath
from typing import NamedTuple

from reconciler.api.function.entry import entry_of
from reconciler.api.function.revision import Revision
from reconciler.api.function.spec import USUAL_HANDLER, Function, FunctionSpec
from reconciler.api.runtimes import LANGUAGES, PORT, Language

CALL_SECONDS = 180
LOAD_SECONDS = 280

_MOST_SECONDS = 2_000_000


def time_limit(value: str | None, unset: float) -> float | None:
    """In seconds. None stands for no limit, and for one that cannot be told from here."""
    try:
        seconds = float(value or unset)
    except ValueError:  # such as $(OTHER), which the kubelet expands
        return None
    return seconds if 0 < seconds <= _MOST_SECONDS else None


SOURCE = "function"
"""The source's folder beside the server, in a Node.js image and on a laptop."""


class HandlerVariables(NamedTuple):
    defaults: dict[str, str]
    """These come before `spec.env`, which may refer to them and replace them."""
    fixed: dict[str, str]
    """These follow from the spec, and `spec.env` cannot replace them."""


def identity_variables(function: Function) -> dict[str, str]:
    """Defaults that say where it is deployed, and so belong in no image."""
    return {"FUNC_NAME": function.metadata.name, "SERVICE_NAMESPACE": function.metadata.namespace}


def handler_variables(
    spec: FunctionSpec,
    revision: Revision | None,
    language: Language | None,
    source_dir: str,
    folder: str | None = None,
) -> HandlerVariables:
    """`folder` is the Function's own within `source_dir`, if that holds more of a repository."""
    entry = entry_of(spec, revision, language)
    defaults = {
        "FUNC_RUNTIME": spec.runtime or "",
        "MOD_NAME": entry.module,
        "FUNC_HANDLER": entry.function,
        **(LANGUAGES[language].variables if language else {}),
    }
    if language == "nodejs":
        file = entry.module.replace(".", "/") + ".js"
        handler_path = posixpath.join(".", SOURCE, folder or "", file)
        fixed = {"FUNCTION_PATH": source_dir, "HANDLER_PATH": handler_path}
    else:
        fixed = {"FUNCTION_PATH": f"{source_dir}/{folder}" if folder else source_dir}
    if entry.signature:
        fixed["FUNC_SIGNATURE"] = entry.signature
    if entry.signature == "static":
        fixed["FUNC_STATIC_FOLDER"] = "" if spec.handler == USUAL_HANDLER else spec.handler
    if entry.application and entry.application.entry:
        fixed["FUNC_APPLICATION"] = entry.application.entry
    if entry.command:
        fixed["PORT"] = str(PORT)
    if language and revision and revision.has_first_defaults:
        fixed["FUNC_FIRST_DEFAULTS"] = "1"  # the server loads it as that of release 0.2 did
    return HandlerVariables(defaults, fixed)


def ignored_variables(
    spec: FunctionSpec, revision: Revision | None, language: Language | None
) -> list[str]:
    """A warning for each entry of `spec.env` that has no effect."""
    fixed = handler_variables(spec, revision, language, "").fixed
    causes = {"PORT": "to the port that calls go to"}
    return [
        f"spec.env: {variable.name} is ignored, since gitfn sets it "
        f"{causes.get(variable.name, 'from baseDir, spec.handler and spec.signature')}; remove it"
        for variable in spec.env
        if variable.name in fixed and (variable.name, variable.value) != ("PORT", str(PORT))
    ]
