"""A Function's installed dependencies and built files, in the cache.

Their versions are in the state folder.
"""

import json
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from reconciler.api.function.variables import SOURCE
from reconciler.api.model import Json, fingerprint
from reconciler.api.runtimes import LANGUAGES
from reconciler.local.files.state_folder import FunctionState
from reconciler.local.install.folder_cache import FolderCache
from reconciler.local.install.installer import REGISTRY, Installer, installer_variables
from reconciler.local.install.toolchains import Toolchain
from reconciler.local.plan import Plan
from reconciler.projects.builds import Build, Layers, layers_for
from reconciler.projects.layer_key import Base, Layer, versions_key
from reconciler.runtimes import install

PINS = "pins"


def layers_of(plan: Plan, toolchain: Toolchain, libraries: Path) -> Layers:
    # Pins outlive an update of the interpreter; the files that were built for it do not.
    base = Base(_series(toolchain), fingerprint(*plan.key, libraries.name))
    variables = [{"name": name, "value": value} for name, value in sorted(plan.variables.items())]
    return layers_for(plan.spec, plan.revision, toolchain.language, base, variables)


@dataclass(frozen=True)
class LayerMaker:
    plan: Plan
    toolchain: Toolchain
    libraries: Path
    files: FunctionState
    cache: FolderCache
    installer: Installer
    announce: Callable[[str], None]
    scratch_root: Path

    def provide(self, layers: Layers) -> list[Path]:
        """The cache's folders that it took. The last one has all that a replica needs."""
        taken: list[Path] = []

        def installed(layer: Layer | None) -> Path | None:
            taken.extend(self._installed(layer) if layer else ())
            return taken[-1] / SOURCE if layer else None

        if build := layers.build:
            make = partial(self._build, build, layers.libraries, installed)
            built = self.cache.folder(f"layer-{build.key}", make)
            return [*taken, built]
        installed(layers.libraries)
        return taken

    def _installed(self, layer: Layer) -> list[Path]:
        series = _series(self.toolchain)
        name = f"{series}-{versions_key(layer.key)}"
        if (layer.job or {}).get("installer", "").startswith(("pip", "uv", "npm")):
            self.files.rename_pins(layer.inputs, series, name)  # from before settings were in it
        pins = self.files.read_pins(layer.inputs, name)
        make = partial(self._install, layer, pins)
        first = self.cache.folder(f"layer-{layer.key}", make)
        cached_pins = (first / PINS).read_text(encoding="utf-8")
        if pins is None:
            self.files.write_pins(layer.inputs, name, cached_pins)
        elif pins and pins != cached_pins:  # a run with another state folder resolved it anew
            return [first, self.cache.folder(f"layer-{fingerprint(layer.key, pins)}", make)]
        return [first]

    def _install(self, layer: Layer, pins: str | None, folder: Path) -> None:
        self.announce("Installing dependencies")
        self.files.unpack(self.plan.revision.bundle, folder / SOURCE)
        if pins is not None:
            (folder / PINS).write_text(pins, encoding="utf-8")
        with self._steps(folder, layer.job) as run:
            run(install.RUN_STEPS, {})
        self.toolchain.complete_layer(folder, self.libraries)

    def _build(
        self,
        build: Build,
        served: Layer | None,
        installed: Callable[[Layer | None], Path | None],
        folder: Path,
    ) -> None:
        """As in a pod: build with the tools, and lay the output over the libraries to serve."""
        source, tools = folder / SOURCE, installed(build.tools)
        # A build may change any file, so it gets no links to those of the cache.
        if tools and build.tools and build.tools.is_whole:
            shutil.copytree(tools, source, symlinks=True)
        else:
            self.files.unpack(self.plan.revision.bundle, source)
            self._copy_libraries(tools, source, shutil.copy2)
        self.toolchain.lay_out(folder, self.libraries, None)  # the server is there in a pod too
        self.announce("Building")
        with self._steps(folder, build.job) as run:
            if served == build.tools:
                run('run_build "$@"', build.variables)
                return
            run('run_build "$@"; pack_output', build.variables)
            shutil.rmtree(source)
            source.mkdir()
            self._copy_libraries(installed(served), source, os.link)
            run("unpack_output", build.variables)

    def _copy_libraries(
        self, layer: Path | None, source: Path, copy: Callable[[str, str], object]
    ) -> None:
        name = LANGUAGES[self.toolchain.language].libraries
        for parent, folders, _ in os.walk(layer) if layer else ():
            if layer and name in folders:
                folders.remove(name)
                found = Path(parent, name)
                shutil.rmtree(place := source / found.relative_to(layer), ignore_errors=True)
                shutil.copytree(found, place, symlinks=True, copy_function=copy)

    @contextmanager
    def _steps(self, folder: Path, job: Json | None) -> Iterator[Callable[[str, Json], None]]:
        """Runs the install's scripts in the folder's source, with one scratch folder."""
        plan, language = self.plan, self.toolchain.language
        env = installer_variables()
        if LANGUAGES[language].registry_key in plan.registry:
            env = {k: v for k, v in env.items() if not self.toolchain.outranking.fullmatch(k)}
        env |= {**plan.variables, "FUNCTION_PATH": str(folder / plan.variables["FUNCTION_PATH"])}
        env = self.toolchain.with_programs(env, self.libraries)
        steps = self.toolchain.steps(self.libraries, self.installer.with_env(env))
        with tempfile.TemporaryDirectory(dir=self.scratch_root) as scratch:
            Path(scratch, REGISTRY).mkdir()
            for key, content in plan.registry.items():
                Path(scratch, REGISTRY, Path(key).name).write_bytes(content)
            yield lambda calls, variables: steps.installer.run(
                steps.interpreter,
                *install.RUN_TEXT[language],
                install.text_of(install.STEPS[language]),
                folder=folder / SOURCE,
                scratch=Path(scratch),
                calls=calls,
                INSTALL_JOB=json.dumps((job or {}) | steps.tools),
                INSTALL_VERSIONS=str(folder / PINS),
                **variables,
            )


def _series(toolchain: Toolchain) -> str:
    return f"{toolchain.language}{'.'.join(toolchain.version.split('.')[:2])}"
