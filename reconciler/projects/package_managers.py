"""Which Node.js package manager installs a project, and at which version."""

import re
from typing import NamedTuple

from gitsync import Need, RepositoryView
from reconciler.projects.project_files import at, join, read_table
from reconciler.projects.survey import PINS, Survey

LOCKS = {
    "npm-shrinkwrap.json": "npm",
    "package-lock.json": "npm",
    "pnpm-lock.yaml": "pnpm",
    "yarn.lock": "yarn",
}
_UNREAD = ("bun.lock", "bun.lockb", "deno.lock")
_NAMED = re.compile(r"(npm|pnpm|yarn)@(\d+\.\d+\.\d+(?:-[\w.]+)?)(?:\+.*)?")
_COMMITTED_YARN = re.compile(r"(yarn)-([3-9]\.\d+\.\d+)\.c?js$")
# For a project that names no version: a release that writes the format of its lock.
_PNPM_FORMAT = re.compile(rb"lockfileVersion: ['\"]?(\d)")
_PNPM = {b"5": "7.33.7", b"6": "8.15.9", b"9": "10.34.10"}
_YARN_FORMAT = re.compile(rb"__metadata:\s+version: (\d+)")
_YARN = {b"4": "3.8.7", b"5": "3.8.7", b"6": "3.8.7", None: "1.22.22"}
_LATEST_YARN = "4.18.1"


class Manager(NamedTuple):
    name: str
    """Whose lock is read."""
    lock: str | None
    installer: str
    is_named: bool


def manager_of(view: RepositoryView, root: str, *, is_workspace: bool) -> Manager:
    package = read_table(view, join(root, "package.json"))
    named = _NAMED.fullmatch(str(at(package, "packageManager"))) or _COMMITTED_YARN.search(
        str(at(read_table(view, join(root, ".yarnrc.yml")), "yarnPath"))
    )
    locks = [name for name in LOCKS if view.is_file(join(root, name))]
    lock = next((name for name in locks if named and LOCKS[name] == named[1]), [*locks, None][0])
    is_pnpms = view.is_file(join(root, "pnpm-workspace.yaml"))
    name = LOCKS[lock] if lock else named[1] if named else "pnpm" if is_pnpms else "npm"
    if named and named[1] == name:
        return Manager(name, lock, f"{name}@{named[2]}", is_named=True)
    head = (view.read(join(root, lock)) or b"")[:1000] if lock and name != "npm" else b""
    installer = "npm"
    if name == "pnpm":
        found = _PNPM_FORMAT.search(head)
        installer = f"pnpm@{_PNPM.get(found[1] if found else b'9', _PNPM[b'9'])}"
    elif name == "yarn":
        found = _YARN_FORMAT.search(head)
        # npm reads the lock of Yarn 1, but for these two, and need not be fetched.
        if found or is_workspace or at(package, "resolutions") or not head:
            installer = f"yarn@{_YARN.get(found and found[1], _LATEST_YARN)}"
    return Manager(name, lock, installer, is_named=False)


def choose_manager(view: RepositoryView, root: str, survey: Survey, *, is_workspace: bool) -> None:
    manager, lock, survey.installer, is_chosen = manager_of(view, root, is_workspace=is_workspace)
    survey.file = join(root, lock or "package.json")
    for name, owner in LOCKS.items():
        if owner != manager and view.is_file(join(root, name)):
            remedy = "delete the one that is not meant"
            remedy += "" if is_chosen else ", or set packageManager in package.json"
            survey.passes_over(join(root, name), remedy, loss=None if is_chosen else PINS)
    for name in _UNREAD:
        if view.is_file(join(root, name)):
            remedy = "commit a lock file of npm, pnpm or Yarn, or leave it out with .sourceignore"
            survey.passes_over(join(root, name), remedy, loss=None if lock else PINS)
            if not lock:
                survey.evidence.append(Need(join(root, name), survey.file))


def checks_its_lock(installer: str | None) -> bool:
    """Whether the install fails when the lock lags. uv.lock is checked before any install."""
    return not (installer or "npm").startswith(("npm", "yarn@1.", "uv", "pip"))
