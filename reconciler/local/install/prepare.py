"""Gets a replica ready to start: the runtime's libraries, the source, and its layer."""

import shutil
import tempfile
import threading
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from reconciler.api.function.revision import Revision
from reconciler.api.function.variables import SOURCE
from reconciler.api.model import fingerprint
from reconciler.api.runtimes import LANGUAGES, Runtime
from reconciler.engine import Key
from reconciler.local.console import GITFN, Console
from reconciler.local.files.state_folder import StateFolder
from reconciler.local.install.folder_cache import FolderCache
from reconciler.local.install.installer import Installer
from reconciler.local.install.layers import LayerMaker, layers_of
from reconciler.local.install.toolchains import Launch, Toolchain, find_toolchain
from reconciler.local.plan import Plan
from reconciler.local.variables import machine_variables
from reconciler.projects.install_notes import findings_of
from reconciler.projects.layer_key import libraries_of
from reconciler.runtimes import install


class _Use(NamedTuple):
    digest: str
    replica: Path
    layers: list[str]


class Preparer:
    def __init__(self, state: StateFolder, cache: FolderCache, console: Console) -> None:
        self._state = state
        self._cache = cache
        self._console = console
        self._toolchains: dict[Runtime, Toolchain] = {}
        self._closing = threading.Event()
        self._lock = threading.Lock()
        self._uses: dict[Key, list[_Use]] = {}

    @contextmanager
    def prepared(self, plan: Plan, *, quietly: bool = False) -> Iterator[tuple[Path, Launch]]:
        """A replica's folder, for as long as the block lasts. Raises a Problem or OSError."""

        def prepare_in(parent: Path | None) -> tuple[Path, Launch]:
            name = tempfile.TemporaryDirectory(
                prefix=f"{plan.key.name}-", dir=parent, ignore_cleanup_errors=True
            )
            folder = Path(stack.enter_context(name))
            return folder, self._fill(plan, folder, quietly=quietly)

        with ExitStack() as stack:
            try:
                ready = prepare_in(self._state.replicas)
            except OSError:  # a full or read-only state folder must not stop a rollback
                stack.close()
                ready = prepare_in(None)
            yield ready

    def _fill(self, plan: Plan, folder: Path, *, quietly: bool) -> Launch:
        """Fill an empty folder, installing what the cache lacks. Raises a Problem."""
        console = Console(lambda *_: None) if quietly else self._console
        toolchain = self._toolchain(plan)
        libraries = runtime_folder(toolchain, self._cache, console, self._closing)
        files, packages = self._state.function(plan.key), None
        if (layers := layers_of(plan, toolchain, libraries)).keys:
            installer = Installer(partial(console.progress, plan.key.name), self._closing)
            announce = partial(console.say, plan.key.name)
            maker = LayerMaker(
                plan, toolchain, libraries, files, self._cache, installer, announce, folder.parent
            )
            names = [f"layer-{key}" for key in layers.keys]
            self._note_use(plan, folder, names)
            taken = maker.provide(layers)
            self._note_use(plan, folder, [*names, *(each.name for each in taken)])
            installed, place = taken[-1] / SOURCE, libraries_of(plan.revision, toolchain.language)
            if layers.build or any(each.is_whole for each in layers.installs):
                _copy_without(installed, folder / SOURCE, installed / place)
            else:
                files.unpack(plan.revision.bundle, folder / SOURCE)
            if (installed / place).exists():
                packages = installed / place
                shutil.rmtree(folder / SOURCE / place, ignore_errors=True)
                (folder / SOURCE / place).symlink_to(packages)
        else:
            files.unpack(plan.revision.bundle, folder / SOURCE)
        command, env, *_ = toolchain.lay_out(folder, libraries, packages)
        source = {"FUNCTION_PATH": str(folder / plan.variables["FUNCTION_PATH"])}
        env = {**machine_variables(), **env, **plan.variables, **source}
        if plan.entry.command:
            env = toolchain.with_programs(env, libraries)
            own = plan.revision.folder or ""
            command = [*install.in_project(toolchain.language, SOURCE, own, [])]
        said = (
            (folder / SOURCE / install.OUTCOME).read_text(errors="replace") if layers.build else ""
        )
        findings = findings_of(plan.spec, plan.revision, toolchain.language, said.split())
        for sentence in findings.sentences:
            console.note(plan.key.name, sentence)
        return Launch(command, env, plan.entry.command, tuple(said.split()))

    def collect(self, key: Key, keep: Collection[Revision]) -> None:
        """Remove the Function's layers that neither a kept revision nor a replica uses."""
        with self._lock:
            uses = self._uses.get(key, [])
            latest = {use.digest: use for use in uses}
            kept = [latest[each.digest] for each in keep if each.digest in latest]
            self._uses[key] = live = [use for use in uses if use in kept or use.replica.exists()]
            spared = {name for use in live for name in use.layers}
            for name in {name for use in uses for name in use.layers} - spared:
                self._cache.discard(name)

    def close(self) -> None:
        """End the installs that are under way."""
        self._closing.set()

    def _note_use(self, plan: Plan, folder: Path, layers: list[str]) -> None:
        with self._lock:
            self._uses.setdefault(plan.key, []).append(_Use(plan.revision.digest, folder, layers))

    def _toolchain(self, plan: Plan) -> Toolchain:
        runtime = plan.runtime
        if runtime not in self._toolchains:
            self._toolchains[runtime] = find_toolchain(runtime)
        found = self._toolchains[runtime]
        if not found.is_version(runtime.version):
            self._console.note(
                GITFN,
                f"using this machine's {runtime.description.title} {found.version}; "
                f"a cluster would run {runtime.description.title} {runtime.version}",
            )
        return found


def runtime_folder(
    toolchain: Toolchain, cache: FolderCache, console: Console, cancelled: threading.Event
) -> Path:
    """The libraries of a runtime's server, installed on first use."""

    def build(folder: Path) -> None:
        console.say(
            GITFN, f"Setting up the {LANGUAGES[toolchain.language].title} runtime (only this once)"
        )
        toolchain.install_libraries(folder, Installer(partial(console.progress, GITFN), cancelled))

    name = fingerprint(
        toolchain.identity, [file.read_text("utf-8") for file in toolchain.library_files()]
    )
    return cache.folder(f"runtime-{name}", build)


def _copy_without(source: Path, destination: Path, left_out: Path) -> None:
    def ignored(folder: str, _names: list[str]) -> list[str]:
        return [left_out.name] if Path(folder) == left_out.parent else []

    # Files get today's date, as in a pod.
    shutil.copytree(source, destination, symlinks=True, ignore=ignored, copy_function=shutil.copy)
