"""Which Node.js package manager installs a project, and at which version."""

import re

from gitsync import Need, RepositoryView
from reconciler.projects.project_files import Table, at, join
from reconciler.projects.survey import PINS, Survey

LOCKS = {
    "npm-shrinkwrap.json": "npm",
    "package-lock.json": "npm",
    "pnpm-lock.yaml": "pnpm",
    "yarn.lock": "yarn",
}
_UNREAD = ("bun.lock", "bun.lockb", "deno.lock")
_NAMED = re.compile(r"(npm|pnpm|yarn)@(\d+\.\d+\.\d+(?:-[\w.]+)?)(?:\+.*)?")
# For a project that names no version: a release that writes the format of its lock.
_PNPM_FORMAT = re.compile(rb"lockfileVersion: ['\"]?(\d)")
_PNPM = {b"5": "7.33.7", b"6": "8.15.9", b"9": "10.34.10"}
_YARN_FORMAT = re.compile(rb"__metadata:\s+version: (\d+)")
_YARN = {b"4": "3.8.7", b"5": "3.8.7", b"6": "3.8.7", None: "1.22.22"}
_LATEST_YARN = "4.18.1"


def choose_manager(
    view: RepositoryView, root: str, package: Table | None, survey: Survey, *, is_workspace: bool
) -> None:
    named = _NAMED.fullmatch(str(at(package, "packageManager")))
    locks = [name for name in LOCKS if view.is_file(join(root, name))]
    lock = next((name for name in locks if named and LOCKS[name] == named[1]), [*locks, None][0])
    is_pnpms = is_workspace and view.is_file(join(root, "pnpm-workspace.yaml"))
    manager = LOCKS[lock] if lock else named[1] if named else "pnpm" if is_pnpms else "npm"
    survey.file = join(root, lock or "package.json")
    head = (view.read(survey.file) or b"")[:1000] if manager != "npm" else b""
    if named and named[1] == manager:
        survey.installer = f"{manager}@{named[2]}"
    elif manager == "pnpm":
        found = _PNPM_FORMAT.search(head)
        survey.installer = f"pnpm@{_PNPM.get(found[1] if found else b'9', _PNPM[b'9'])}"
    elif manager == "yarn":
        found = _YARN_FORMAT.search(head)
        # npm reads the lock of Yarn 1, but for these two, and need not be fetched.
        if found or is_workspace or at(package, "resolutions") or not head:
            survey.installer = f"yarn@{_YARN.get(found and found[1], _LATEST_YARN)}"
    is_chosen = named and named[1] == manager
    for name in locks:
        if LOCKS[name] != manager:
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
