"""Where a submodule is, and which credentials may go there."""

from dataclasses import replace
from typing import NamedTuple

from auth import Credentials
from gitsync.content.submodule_grant import SubmoduleGrant, repository_path
from gitsync.errors import ContentRefused, GitError
from gitsync.remote.http import same_origin
from gitsync.urls import GitUrl, parse_url

_MAX_PREFIX = 3
_SIGN_IN_MAY_HELP = ("CredentialsRequired", "AccessDenied", "RepositoryNotFound")


class Attempt(NamedTuple):
    """One way to fetch a submodule."""

    url: GitUrl
    credentials: Credentials
    withheld_by: SubmoduleGrant | None = None

    def explained(self, error: GitError) -> GitError:
        """Name the grant as the cause, if it kept back credentials that the host asks for."""
        if self.withheld_by is None or error.reason not in _SIGN_IN_MAY_HELP:
            return error.detached()
        remedy = self.withheld_by.remedy(repository_path(self.url))
        return GitError("InvalidSubmodule", f"it cannot be read without signing in, and {remedy}")


def locate(
    declared: str, parent: GitUrl, credentials: Credentials
) -> tuple[list[GitUrl], Credentials]:
    """The URLs to try, in order. The commit's id tells whether one was right."""
    if not declared:
        raise _invalid("it has no url in .gitmodules; add one, or add the folder to .sourceignore")
    if declared.startswith(("./", "../")):
        return [parent.join(declared)], credentials
    url = parse_url(declared)
    if url.scheme == "file" and parent.scheme != "file":
        raise _invalid("its url is a local path; write it as ../name.git or as a full URL")
    if url.scheme == "ssh" and parent.is_http and url.host == parent.host:
        # Developers clone over SSH, and the token that reads the parent is all that we have.
        return [
            replace(parent, path=path) for path in _http_paths(parent.path, url.path)
        ], credentials
    if not same_origin(parent, url):
        return [url], credentials.for_other_hosts()
    if url.is_http and not url.password:
        url = replace(url, user=parent.user, password=parent.password)
    return [url], credentials


def attempts(
    url: GitUrl, parent: GitUrl, credentials: Credentials, grant: SubmoduleGrant | None
) -> list[Attempt]:
    """The ways to fetch from a URL that `locate` found, in order."""
    anonymous = credentials.for_other_hosts()
    has_parents_token = url.is_http and (url.user, url.password) == (parent.user, parent.password)
    bare = replace(url, user=b"", password=b"") if has_parents_token else url
    has_login = (url, credentials) != (bare, anonymous)
    if grant and has_login and not grant.covers(repository_path(url)):
        return [Attempt(bare, anonymous, grant)]
    # An App gets no token for a repository that it is not installed on, public or not.
    return [Attempt(url, credentials), *[Attempt(url, anonymous)] * bool(credentials.github_app)]


def _http_paths(parent: str, ssh_path: str) -> list[str]:
    """Over HTTP a server may live under a prefix, which nothing tells from a group's name."""
    folders, names = parent.strip("/").split("/")[:-1], ssh_path.strip("/").split("/")
    lengths = range(min(len(folders), _MAX_PREFIX) + 1)
    # Most submodules have their parent's owner, which then shows where the prefix ends.
    likeliest = sorted(lengths, key=lambda length: folders[length : length + 1] != names[:1])
    return ["/".join(["", *folders[:length], *names]) for length in likeliest]


def _invalid(problem: str) -> ContentRefused:
    return ContentRefused("InvalidSubmodule", problem)
