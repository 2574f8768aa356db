"""A Function's installed dependencies, in the cache. Their versions are in the state folder."""

import json
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from reconciler.api.function.variables import SOURCE
from reconciler.api.model import fingerprint
from reconciler.api.runtimes import LANGUAGES
from reconciler.local.files.state_folder import FunctionState
from reconciler.local.install.folder_cache import FolderCache
from reconciler.local.install.installer import REGISTRY, Installer, installer_variables
from reconciler.local.install.toolchains import Toolchain
from reconciler.local.plan import Plan
from reconciler.projects.layer_key import Base, Layer, installed_layer, versions_key
from reconciler.runtimes import install

PINS = "pins"


def layer_for(plan: Plan, toolchain: Toolchain, libraries: Path) -> Layer | None:
    # Pins outlive an update of the interpreter; the files that were built for it do not.
    base = Base(_series(toolchain), fingerprint(*plan.key, libraries.name))
    variables = [{"name": name, "value": value} for name, value in sorted(plan.variables.items())]
    return installed_layer(plan.revision, toolchain.language, plan.module, base, variables)


@dataclass(frozen=True)
class LayerMaker:
    plan: Plan
    layer: Layer
    toolchain: Toolchain
    libraries: Path
    files: FunctionState
    installer: Installer
    announce: Callable[[str], None]
    scratch_root: Path

    def provide(self, cache: FolderCache) -> list[Path]:
        """The cache's folders that it took. The last one is the layer."""
        language, revision = self.toolchain.language, self.plan.revision
        inputs = revision.digest if self.layer.is_whole else (revision.dependencies or {})[language]
        series = _series(self.toolchain)
        name = f"{series}-{versions_key(self.layer.key)}"
        if (self.layer.job or {}).get("installer", "").startswith(("pip", "uv", "npm")):
            self.files.rename_pins(inputs, series, name)  # from before settings were in the name
        pins = self.files.read_pins(inputs, name)

        def build(folder: Path) -> None:
            self._build(folder, pins)

        first = cache.folder(f"layer-{self.layer.key}", build)
        cached_pins = (first / PINS).read_text(encoding="utf-8")
        if pins is None:
            self.files.write_pins(inputs, name, cached_pins)
        elif pins and pins != cached_pins:  # a run with another state folder resolved it anew
            return [first, cache.folder(f"layer-{fingerprint(self.layer.key, pins)}", build)]
        return [first]

    def _build(self, folder: Path, pins: str | None) -> None:
        plan, language = self.plan, self.toolchain.language
        self.announce("Installing dependencies")
        self.files.unpack(plan.revision.bundle, folder / SOURCE)
        if pins is not None:
            (folder / PINS).write_text(pins, encoding="utf-8")
        env = installer_variables()
        if LANGUAGES[language].registry_key in plan.registry:
            env = {k: v for k, v in env.items() if not self.toolchain.outranking.fullmatch(k)}
        source = {"FUNCTION_PATH": str(folder / plan.variables["FUNCTION_PATH"])}
        installer = self.installer.with_env({**env, **plan.variables, **source})
        interpreter, installer, tools = self.toolchain.steps(self.libraries, installer)
        with tempfile.TemporaryDirectory(dir=self.scratch_root) as scratch:
            Path(scratch, REGISTRY).mkdir()
            for key, content in plan.registry.items():
                Path(scratch, REGISTRY, Path(key).name).write_bytes(content)
            installer.run(
                interpreter,
                *install.RUN_TEXT[language],
                install.text_of(install.STEPS[language]),
                folder=folder / SOURCE,
                scratch=Path(scratch),
                INSTALL_JOB=json.dumps((self.layer.job or {}) | tools),
                INSTALL_VERSIONS=str(folder / PINS),
            )
        self.toolchain.complete_layer(folder, self.libraries)


def _series(toolchain: Toolchain) -> str:
    return f"{toolchain.language}{'.'.join(toolchain.version.split('.')[:2])}"
