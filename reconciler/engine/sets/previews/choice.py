"""Which pull requests get a preview, and of which folders. Every function here is pure."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from gitsync.content.scanner import FolderList, MarkedFolder
from gitsync.hosts.pull_requests import PullRequest

MOST_CONSIDERED = 100


def why_unwanted(request: PullRequest, label: str, branch: str) -> str | None:
    """`branch` is the set's, as a full ref. While that is unknown, it rules nothing out."""
    if not request.is_open:
        return "the request is closed"
    if label and label.lower() not in request.labels:
        return f"the request no longer has the label {label}"
    if branch and request.base != branch:
        return "the request is not into the branch that the set follows"
    return None


def in_turn(
    requests: Mapping[int, PullRequest], running: Collection[int], label: str, branch: str
) -> list[int]:
    """The numbers of those that ask for a preview. One that has its preview is never displaced."""
    asking = [each for each in requests.values() if not why_unwanted(each, label, branch)]
    # However many forks there are, they keep nobody else out.
    asking.sort(key=lambda each: (each.number not in running, each.is_fork, -each.number))
    considered = (each.number for each in asking[:MOST_CONSIDERED])
    return sorted(considered, key=lambda number: (number not in running, number))


def changed_folders(
    listed: FolderList, production: FolderList, paths: Collection[str] | None
) -> FolderList:
    """Those that differ from production's, and not merely because the request is behind it.

    `paths` are the files that the request changes, if the host could list them.
    """
    serving = {folder.path: (folder.files, folder.content) for folder in production.folders}
    changed = tuple(
        folder
        for folder in listed.folders
        if serving.get(folder.path) != (folder.files, folder.content)
        and (paths is None or _reads_any(folder, paths))
    )
    return replace(listed, folders=changed, closed=())


def _reads_any(folder: MarkedFolder, paths: Collection[str]) -> bool:
    sources = tuple(f"{read}/".removeprefix("/") for read in (folder.path, *folder.reads))
    return any(f"{path}/".startswith(sources) for path in paths)
