"""Whether a revision is built, by what, and the layers that this takes."""

import shlex
from enum import StrEnum
from typing import NamedTuple

from reconciler.api.function.entry import entry_of
from reconciler.api.function.revision import Revision
from reconciler.api.function.spec import FunctionSpec
from reconciler.api.model import Json
from reconciler.api.runtimes import LANGUAGES, Language
from reconciler.projects.layer_key import (
    Base,
    Layer,
    builds,
    install_of,
    installed_layer,
    job_of,
    output_key,
    staged_layer,
)
from reconciler.runtimes import install


class Builder(StrEnum):
    """What builds a revision, as status names it."""

    COMMAND = "spec.build"
    SCRIPT = "the build script of package.json"
    START = "the steps of the start line that build"
    DJANGO = "collectstatic"


class Build(NamedTuple):
    key: str
    """Of the layer that holds its output."""
    tools: Layer | None
    """The libraries that it runs with."""
    variables: dict[str, str]
    """build.sh describes them."""
    job: Json | None = None
    """What the install steps are told, if they run it."""


class Layers(NamedTuple):
    libraries: Layer | None = None
    """Those that are served."""
    build: Build | None = None

    @property
    def installs(self) -> list[Layer]:
        """They have the same versions."""
        both = (self.libraries, self.build.tools if self.build else None)
        return list({each.key: each for each in both if each}.values())

    @property
    def keys(self) -> list[str]:
        return [each.key for each in self.installs] + ([self.build.key] if self.build else [])


def builder_of(spec: FunctionSpec, revision: Revision, language: Language | None) -> Builder | None:
    """None also for a revision of release 0.2, whose build script is a part of its install."""
    if spec.build is not None:
        return Builder.COMMAND if spec.build else None
    if revision.has_first_defaults:
        return None
    if language == "nodejs" and install_of(revision, language).has_build:
        has_no_handler = spec.command or spec.signature == "static"
        if has_no_handler or builds(revision, language, spec.handler_module):
            return Builder.SCRIPT
    if _start_step(spec, revision, language):
        return Builder.START
    return Builder.DJANGO if language == "python" and revision.django else None


def _start_step(spec: FunctionSpec, revision: Revision, language: Language | None) -> list[str]:
    found = entry_of(spec, revision, language).application
    return list(found.build or ()) if found else []


def layers_for(
    spec: FunctionSpec,
    revision: Revision,
    language: Language | None,
    base: Base,
    variables: list[Json],
) -> Layers:
    """`variables` are the Function's, each as in a container's `env`."""
    builder, folder = builder_of(spec, revision, language), revision.folder or ""
    job, command = None, spec.build or _start_step(spec, revision, language)
    if builder and language == "nodejs" and install_of(revision, language).file:
        tools: Layer | None = staged_layer(revision, "tools", base, variables)
        has_libraries = language in (revision.dependencies or {})
        libraries = staged_layer(revision, "served", base, variables) if has_libraries else None
        is_named = not (spec.command or spec.signature == "static")
        own = {"build": spec.handler_module.replace(".", "/") if is_named else True}
        job = job_of(revision, language) | {"stage": "build"}
        job |= {"command": command} if command else own
    else:
        module = spec.handler_module if spec.build is None else None
        tools = installed_layer(revision, language, module, base, variables) if language else None
        libraries = tools
    if spec.signature == "static":
        libraries = None
    if builder is None:
        return Layers(libraries)
    values = [variables, _sources_of(spec)]
    key = output_key(revision, base, tools and tools.key, builder, command, job, values)
    if builder is Builder.DJANGO and (django := revision.django):
        script = install.compact("collectstatic.py")
        command = ["python", "-c", script, django.manage, django.settings or ""]
    step = install.titled(builder, install.in_project(language, ".", folder, command))
    settings = {
        "BUILD_COMMAND": "" if job else shlex.join(step),
        "BUILD_FOLDER": folder,
        "BUILD_LIBRARIES": LANGUAGES[language].libraries if language else "",
    }
    return Layers(libraries, Build(key, tools, settings, job))


def _sources_of(spec: FunctionSpec) -> list[Json]:
    """Where else a build gets values from."""
    return [each.to_json() for each in (*(spec.env_from or ()), *spec.secret_mounts)]
