"""The part of an ejected image that installs and builds, as the init container did."""

import json
import shlex
from collections.abc import Iterator

from reconciler.api.function.spec import Function
from reconciler.api.model import Json
from reconciler.api.runtimes import LANGUAGES, Language
from reconciler.cli.eject.serving import Code
from reconciler.projects.builds import Build
from reconciler.runtimes import install

COPY = "COPY --chown=1000:1000"
BUILD_SCRIPT = "build/run.sh"

_REGISTRY = """\
--mount=type=secret,id={secret},target=/run/registry/{key},mode=0444 \\
    --mount=type=secret,id=netrc,target=/run/registry/.netrc,mode=0444 \\
    """
# Mounted, since the script holds the values of variables, which belong in no image.
_FOR_A_BUILD = """\
--mount=type=bind,source=build,target=/run/build \\
    --mount=type=secret,id=env,target=/run/env,mode=0444 \\
    """
_RUN = """\
RUN {mounts}cd {folder} && mkdir /tmp/scratch \\
    && HOME=/tmp/scratch TMPDIR=/tmp/scratch INSTALL_REGISTRY=/run/registry \\
       {job}INSTALL_VERSIONS=/tmp/install/versions \\
       INSTALL_MESSAGE=/dev/null sh {script} \\
    && rm -rf /tmp/scratch"""


def unbranded(text: str) -> str:
    """Rename what the server and its callers name after gitfn, such as a package and a header."""
    return text.replace("gitfn", "function").replace("Gitfn", "Function")


def secret_id(language: Language) -> str:
    """What `docker build --secret` calls the installer's settings."""
    return LANGUAGES[language].registry_key.lstrip(".")


def building_files(function: Function, code: Code) -> dict[str, bytes]:
    layers, texts = code.layers, {}
    if layers.keys and (language := code.runtime.language):
        steps = install.STEPS[language]
        texts[f"install/{steps}"] = unbranded(install.text_of(steps))
    if layers.build:
        calls = "\n".join(_build_calls(function, code, layers.build))
        texts[BUILD_SCRIPT] = install.whole_script("") + calls + "\n"
    elif layers.libraries:
        texts["install/run.sh"] = install.whole_script()
        texts["install/job.json"] = json.dumps(layers.libraries.job, indent=2) + "\n"
    versions = {"install/versions": code.versions} if code.versions else {}
    return {path: text.encode() for path, text in texts.items()} | versions


def building_lines(code: Code) -> Iterator[str]:
    """For the Dockerfile."""
    if not code.layers.keys:
        return
    mounts = steps = ""
    if language := code.runtime.language:
        yield f"{COPY} install/ /tmp/install/"
        description = LANGUAGES[language]
        mounts = _REGISTRY.format(secret=secret_id(language), key=description.registry_key)
        steps = f" {description.program} /tmp/install/{install.STEPS[language]}"
    is_built = code.layers.build is not None
    yield _RUN.format(
        mounts=mounts + _FOR_A_BUILD * is_built,
        folder=code.runtime.source_dir,
        job="" if is_built else 'INSTALL_JOB="$(cat /tmp/install/job.json)" ',
        script=(f"/run/{BUILD_SCRIPT}" if is_built else "/tmp/install/run.sh") + steps,  # noqa: S108
    )


def _build_calls(function: Function, code: Code, build: Build) -> Iterator[str]:
    def export(name: str, value: str) -> str:
        return f"export {shlex.quote(f'{name}={value}')}"

    def run(calls: str, job: Json | None) -> str:
        return f'{export("INSTALL_JOB", json.dumps(job))}\n{calls} "$@"'

    own = (it for it in function.spec.env if not it.value_from and it.name.isidentifier())
    yield from (export(variable.name, variable.value or "") for variable in own)
    yield "[ ! -f /run/env ] || { set -a; . /run/env; set +a; }"
    yield from (export(name, value) for name, value in build.variables.items())
    if build.tools:
        yield run("run_steps", build.tools.job)
    yield run("run_build", build.job)
    message = "the settings do not load: give their variables with --secret id=env,src=FILE"
    yield f'! grep -q settings-fail "$outcome" || fail 1 {shlex.quote(message)}'
    if (served := code.layers.libraries) != build.tools:
        yield 'pack_output\nwhile IFS= read -r it; do rm -rf "$it"; done <"$TMPDIR/libraries"'
        if served:
            yield run("run_steps", served.job)
        yield "unpack_output"
