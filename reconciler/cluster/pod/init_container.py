"""The container that installs, builds, or fetches a large source. Most pods have none.

It alone mounts the package-registry Secret and the store's token.
"""

import json
import posixpath
from pathlib import PurePosixPath

from reconciler.api.function.revision import Revision
from reconciler.api.function.spec import Function
from reconciler.api.kubernetes.volumes import MOUNTS
from reconciler.api.model import Json
from reconciler.api.runtimes import LANGUAGES
from reconciler.api.sets.preview_limits import PACKAGE_REGISTRY, is_withheld
from reconciler.cluster.pod import defaults as pod_defaults
from reconciler.cluster.pod.layers import layers_of, stored_source, versions_name
from reconciler.cluster.pod.runtime import PodRuntime, built_in_image
from reconciler.cluster.pod.scripts import install_script, literal, script
from reconciler.cluster.pod.volumes import Volume, bundle_volumes, secret_volumes, source_volume
from reconciler.cluster.settings import ControllerSettings
from reconciler.projects.builds import Build, Layers
from reconciler.projects.layer_key import REGISTRY_SECRET, libraries_of
from reconciler.runtimes import install
from reconciler.store import store_path

STORE_AUDIENCE = "gitfn.dev/store"

_SCRATCH = "/tmp"  # noqa: S108 - the container's own
_TOKEN_SECONDS = 600
_CLIENTS = {
    "python": ("GITFN_TRANSFER_PY", "init/transfer.py"),
    "nodejs": ("GITFN_TRANSFER_JS", "init/transfer.cjs"),
}


def init_container(
    function: Function,
    revision: Revision,
    runtime: PodRuntime,
    settings: ControllerSettings,
    function_env: list[Json],
) -> tuple[Json, list[Volume]] | None:
    layers = layers_of(function, revision, runtime)
    if not layers.keys and stored_source(revision) is None:
        return None
    defaults = settings.function_pods
    volumes = _volumes(function, revision, runtime, layers, has_store=bool(settings.store.url))
    own = _own_variables(function, revision, runtime, layers, settings.store.url)
    env = _variables({name: literal(value) for name, value in defaults.installer_env.items()})
    name, image, arguments = "install", runtime.image, []
    if builder := runtime.builder:
        # A build depends on the revision alone, so it gets neither spec.env nor mounted Secrets.
        name, image, arguments = "build", builder.image, builder.command
        steps = [install_script("output.sh"), script("init/build.sh")]
    elif layers.keys:
        # Kyma installs in the Function's container, so installs may count on having these.
        env += function_env
        # One that is mounted among the sources would end up in the layer.
        volumes += [
            volume
            for volume in secret_volumes(function)
            if not PurePosixPath(volume.path).is_relative_to(runtime.source_dir)
        ]
        steps = [*map(install_script, install.SHELL), script("init/install.sh")]
        if layers.build:
            steps += [install_script("build.sh"), script("init/built.sh")]
        if language := runtime.language:
            program = [LANGUAGES[language].program, *install.RUN_TEXT[language]]
            arguments = [*program, install_script(install.STEPS[language])]
    else:
        steps = [install_script("output.sh")]
        if runtime.language is None:  # its image need not be able to call the store
            image = built_in_image("python312", settings.images)
    text = "\n".join([script("init/store.sh"), *steps, script("init/prepare.sh")])
    container = {
        "name": name,
        **pod_defaults.image_fields(image, defaults),
        "command": ["sh", "-c", text, name, *arguments],
        "workingDir": _SCRATCH,
        "env": _last_of_each([*env, *_variables(own)]),
        "volumeMounts": [volume.mount for volume in volumes],
        # A pod is charged for its larger container, not their sum.
        "resources": pod_defaults.resources_of(function, defaults)[1],
        "securityContext": pod_defaults.container_security(function),
        "terminationMessagePolicy": "FallbackToLogsOnError",
    }
    if layers.build:
        container["resources"] = pod_defaults.build_resources_of(function, defaults)
        if function.spec.env_from:  # as Django's settings and Next.js's pages need them
            container["envFrom"] = [source.to_json() for source in function.spec.env_from]
    return container, volumes


def _own_variables(
    function: Function, revision: Revision, runtime: PodRuntime, layers: Layers, store: str
) -> dict[str, str]:
    """init/prepare.sh describes them."""
    language, layer = None if runtime.builder else runtime.language, layers.libraries
    clients = [_CLIENTS[language]] if language else _CLIENTS.values()
    variables = {
        "HOME": _SCRATCH,
        "TMPDIR": _SCRATCH,
        "GITFN_TARGET": runtime.source_dir,
        "GITFN_MOUNTS": MOUNTS,
        "GITFN_STORE": store and store.rstrip("/") + store_path(function.metadata.uid),
        "GITFN_LAYER": layer.key if layer else "",
        "GITFN_LAYER_IS_WHOLE": "true" if layer and layer.is_whole else "",
        "GITFN_SOURCE": stored_source(revision) or "",
        "GITFN_LIBRARIES": literal(libraries_of(revision, language)) if language else "",
        "INSTALL_MESSAGE": "/dev/termination-log",
        "GITFN_TOOLCHAIN": LANGUAGES[language].program if language else "true",
        **{name: script(file) for name, file in clients},
    }
    if layer and layer.job:
        variables["INSTALL_JOB"] = literal(json.dumps(layer.job))
    if build := layers.build:
        variables |= {name: literal(value) for name, value in _build_variables(build).items()}
    if runtime.builder:
        variables |= {
            "SRC_PKG": literal(posixpath.normpath(f"{_SCRATCH}/source/{revision.folder or ''}")),
            "DEPLOY_PKG": runtime.source_dir,
            "REGISTRY_CONFIG": f"{MOUNTS}/registry",
            "MOD_NAME": function.spec.handler_module,
            "FUNC_HANDLER": function.spec.handler_function,
        }
    return variables


def _build_variables(build: Build) -> dict[str, str]:
    """init/built.sh describes them."""
    tools = build.tools
    return {
        "GITFN_OUTPUT": build.key,
        "GITFN_TOOLS": tools.key if tools else "",
        "GITFN_TOOLS_IS_WHOLE": "true" if tools and tools.is_whole else "",
        "GITFN_TOOLS_JOB": json.dumps(tools and tools.job),
        "GITFN_BUILD_JOB": json.dumps(build.job),
        **build.variables,
    }


def _volumes(
    function: Function,
    revision: Revision,
    runtime: PodRuntime,
    layers: Layers,
    *,
    has_store: bool,
) -> list[Volume]:
    volumes = [
        # Not the Function's /tmp: installers leave logs and caches that can hold credentials.
        Volume("scratch", _SCRATCH, {"emptyDir": {}}),
        source_volume(runtime),
        *bundle_volumes(revision),
    ]
    if has_store:
        token = {"audience": STORE_AUDIENCE, "expirationSeconds": _TOKEN_SECONDS, "path": "token"}
        projection = {"projected": {"sources": [{"serviceAccountToken": token}]}}
        volumes.append(Volume("store-token", f"{MOUNTS}/store", projection))
    if layers.keys and not is_withheld(function, PACKAGE_REGISTRY):
        volumes.append(_optional_secret("registry", REGISTRY_SECRET))
    if layers.installs and not runtime.builder:
        name = versions_name(function, layers.installs[0].key)
        volumes.append(_optional_secret("versions", name))
    return volumes


def _optional_secret(volume: str, secret: str) -> Volume:
    return Volume(
        volume, f"{MOUNTS}/{volume}", {"secret": {"secretName": secret, "optional": True}}
    )


def _variables(values: dict[str, str]) -> list[Json]:
    return [{"name": name, "value": value} for name, value in values.items()]


def _last_of_each(variables: list[Json]) -> list[Json]:
    last = {variable["name"]: variable for variable in variables}
    return [variable for variable in variables if last[variable["name"]] is variable]
