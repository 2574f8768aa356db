"""Putting the content of Git LFS pointers in their place."""

from collections.abc import Mapping, Sequence

from gitsync.content.commit import Commit, as_submodule
from gitsync.content.files import File
from gitsync.content.limits import check_sizes
from gitsync.content.pointers import declared_endpoint, parse_pointer
from gitsync.content.submodule_grant import SubmoduleGrant, repository_path
from gitsync.errors import ContentRefused, GitError
from gitsync.network import Deadline
from gitsync.remote.connector import Connector
from gitsync.remote.http import same_origin
from gitsync.remote.object_store import ObjectContent
from gitsync.urls import GitUrl, parse_url


def with_large_files(
    files: Sequence[File],
    owners: Mapping[str, Commit],
    connector: Connector,
    deadline: Deadline,
    grant: SubmoduleGrant | None,
) -> list[File]:
    """`owners` has the commit of each pointer's path: a submodule has a server of its own."""
    pointers = {file.path: parse_pointer(file) for file in files if file.path in owners}
    check_sizes(
        {file.path: pointers.get(file.path, file).size for file in files}, connector.settings
    )
    for commit in dict.fromkeys(owners.values()):
        lacking = {
            pointer: path
            for path, pointer in pointers.items()
            if owners[path] is commit and pointer.key not in commit.objects.index
        }
        if lacking:
            with as_submodule(commit.mount):
                declared = declared_endpoint(commit.root_file(".lfsconfig"))
                if grant and declared:
                    _check_granted(commit.remote.url, declared, grant)
                server = connector.large_files(commit.remote, declared, deadline)
                server.fetch(lacking, commit.objects, deadline)

    def filled(file: File) -> File:
        objects = owners[file.path].objects
        content = ObjectContent(objects, objects.index[pointers[file.path].key])
        return File(file.path, content, file.executable)

    return [filled(file) if file.path in owners else file for file in files]


def _check_granted(repository: GitUrl, declared: str, grant: SubmoduleGrant) -> None:
    """Like a submodule, .lfsconfig can lead the credentials to another repository of the host."""
    try:
        url = parse_url(declared)
    except GitError:
        return  # the connector refuses it
    path = repository_path(url)
    if same_origin(repository, url) and not (
        path == repository_path(repository) or grant.covers(path)
    ):
        message = f".lfsconfig names another repository of the host, and {grant.remedy(path)}"
        raise ContentRefused("LFSUnavailable", message)
