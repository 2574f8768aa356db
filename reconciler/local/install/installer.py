"""Runs the install steps, with the settings that they need and that handlers must not see."""

import os
import re
import tempfile
import threading
import time
from collections import deque
from collections.abc import Callable, Mapping, Reversible
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from reconciler.api.reasons import Reason
from reconciler.engine import Problem
from reconciler.local.child import Child, describe_exit
from reconciler.local.variables import machine_variables
from reconciler.runtimes import install

DEADLINE_SECONDS = 15 * 60
FIRST_SIGN_SECONDS = 2.0
INSTALLER_VARIABLES = re.compile(
    r"(pip|uv|npm|pnpm_config|yarn)_.*|(https?|all|no)_proxy|xdg_.*|netrc|ssh_auth_sock"
    r"|cc|cxx|(c|cpp|cxx|ld)flags|pkg_config_path|sdkroot",
    re.IGNORECASE,
)
STEP = "==> "
REGISTRY = "registry"
_PROJECTS_FAULTS = {
    install.REFUSED: Reason.DEPENDENCIES_REFUSED,
    install.BUILD_FAILED: Reason.BUILD_FAILED,
}
ACTIVITY = re.compile(
    r"(?:Collecting|Processing) \S+|Building wheels|Installing collected packages|WARNING: Retrying"
)


def installer_variables() -> dict[str, str]:
    """The developer's own index, proxy and compiler settings."""
    return machine_variables() | {
        name: value for name, value in os.environ.items() if INSTALLER_VARIABLES.fullmatch(name)
    }


@dataclass(frozen=True)
class Installer:
    on_line: Callable[[str], None]
    cancelled: threading.Event
    env: Mapping[str, str] = field(default_factory=installer_variables, repr=False)

    def with_env(self, env: Mapping[str, str]) -> Self:
        return replace(self, env=env)

    def run(
        self,
        *command: str | Path,
        folder: Path,
        scratch: Path,
        calls: str = install.RUN_STEPS,
        **env: str,
    ) -> None:
        """Run steps as a pod does. Shows a sign of life, and their output if they fail.

        `scratch` is an empty folder, but for `registry/`. `calls` is what the scripts are to do.
        """
        last_lines: deque[str] = deque(maxlen=60)
        title = "installing"

        def remember(line: str) -> None:
            nonlocal title
            if line.startswith(STEP):
                title = line.removeprefix(STEP)
                last_lines.clear()
            elif line.strip():
                last_lines.append(line.rstrip())

        message = scratch / "message"
        env |= {"TMPDIR": str(scratch), "INSTALL_MESSAGE": str(message)}
        env["INSTALL_REGISTRY"] = str(scratch / REGISTRY)
        env["PATH"] = os.pathsep.join(filter(None, [self.env.get("PATH"), os.defpath]))
        script = ["/bin/sh", "-c", install.whole_script(calls), "install"]
        child = Child([*script, *command], folder=folder, env={**self.env, **env}, on_line=remember)
        began, next_sign = time.monotonic(), FIRST_SIGN_SECONDS
        while (code := child.wait(0.1)) is None:
            elapsed = time.monotonic() - began
            if self.cancelled.is_set() or elapsed > DEADLINE_SECONDS:
                child.stop()
                raise install_failed(f"{title} did not finish in {DEADLINE_SECONDS // 60} minutes")
            if elapsed >= next_sign:
                next_sign = elapsed + min(max(elapsed / 2, FIRST_SIGN_SECONDS), 30)
                self.on_line(f"{title}, {elapsed:.0f} s: {activity_in(last_lines.copy())}")
        if code:
            cause = message.read_text(errors="replace").strip() if message.exists() else ""
            for line in list(last_lines)[: -len(cause.splitlines()) or None]:
                self.on_line(line)
            if reason := _PROJECTS_FAULTS.get(code):
                raise Problem(reason, cause)
            raise install_failed(cause or f"{title} {describe_exit(code)}")

    def run_one(self, title: str, *command: str | Path, folder: Path) -> None:
        """A single command as a step."""
        step = install.titled(title, [str(word) for word in command])
        with tempfile.TemporaryDirectory(prefix="gitfn-") as scratch:
            self.run(*step, folder=folder, scratch=Path(scratch))


def activity_in(output: Reversible[str]) -> str:
    """What an installer is busy with, or waiting for."""
    return next(
        (found[0] for line in reversed(output) if (found := ACTIVITY.match(line))), "working"
    )


def install_failed(message: str) -> Problem:
    return Problem(Reason.INSTALL_FAILED, message, transient=True)
