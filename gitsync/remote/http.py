"""Git's smart HTTP transport: redirects, sign-in, and what each status means."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from urllib.parse import urljoin

from auth import Credentials
from gitsync.app_tokens import AppTokens
from gitsync.errors import GitError, connection_lost, protocol_error
from gitsync.network import Deadline, GuardedHttp, Response, retry_after
from gitsync.remote.authorization import BITBUCKET_CLOUD, authorization_for
from gitsync.remote.base import Conversation, Read, repository_not_found
from gitsync.urls import GitUrl, parse_url

_GREETING = "/info/refs?service=git-upload-pack"
REDIRECTS = frozenset({301, 302, 303, 307, 308})
MAX_REDIRECTS = 5


def same_origin(url: GitUrl, other: GitUrl) -> bool:
    """Whether credentials for `url` may go to `other`. An upgrade to HTTPS keeps them."""
    upgrade = (url.scheme, url.port, other.scheme, other.port) == ("http", 80, "https", 443)
    return url.origin == other.origin or (upgrade and url.host == other.host)


class HttpTransport:
    def __init__(
        self, url: GitUrl, credentials: Credentials, http: GuardedHttp, tokens: AppTokens
    ) -> None:
        if credentials.ssh_key:
            raise GitError(
                "CredentialsMismatch",
                f"an SSH key cannot sign in to {url}; use the repository's SSH URL, "
                "or auth.type basic with a token",
            )
        self._url = url
        self._credentials = credentials
        self._http = http
        self._location = url
        self._authorization = authorization_for(url, credentials, tokens)

    @property
    def can_skip_greeting(self) -> bool:
        # A redirect is asked for each time, because it may be withdrawn.
        return self._location == self._url

    @contextmanager
    def open(self, version: int, deadline: Deadline) -> Iterator[Conversation]:
        with ExitStack() as responses:
            conversation = _HttpConversation(self, version, deadline, responses)
            yield conversation
            conversation.finish()

    def greet(self, conversation: "_HttpConversation") -> Response:
        self._location = self._url
        for _ in range(MAX_REDIRECTS + 1):
            response = self._send(conversation, "GET", _GREETING)
            if response.status in REDIRECTS:
                self._location = self._redirected(response.headers.get("Location", ""))
            else:
                self._check(response)
                if not _content_type(response).startswith("application/x-git-upload-pack-"):
                    raise self._not_git()
                return response
        raise self._bad_redirect("too many times")

    def post(self, conversation: "_HttpConversation", request: bytes) -> Response:
        response = self._send(conversation, "POST", "/git-upload-pack", request)
        if response.status in REDIRECTS:  # it has moved since the greeting: start again
            raise connection_lost(self._location.address)
        self._check(response)
        if _content_type(response) != "application/x-git-upload-pack-result":
            raise protocol_error("it has the wrong content type")
        return response

    def _send(
        self, conversation: "_HttpConversation", method: str, tail: str, body: bytes | None = None
    ) -> Response:
        headers = {"Git-Protocol": "version=2"} if conversation.version == 2 else {}
        if body is None:
            headers |= {"Accept": "*/*", "Cache-Control": "no-cache"}
        else:
            headers["Content-Type"] = "application/x-git-upload-pack-request"
            headers["Accept"] = "application/x-git-upload-pack-result"
        at_home = same_origin(self._url, self._location)
        conversation.finish()
        if authorization := at_home and self._authorization.header(conversation.deadline):
            headers["Authorization"] = authorization
        request = self._http.request(
            method,
            str(self._location).rstrip("/") + tail,
            headers=headers,
            body=body,
            credentials=self._credentials if at_home else self._credentials.for_other_hosts(),
            deadline=conversation.deadline,
        )
        conversation.response = conversation.responses.enter_context(request)
        if at_home and conversation.response.status == 401 and self._authorization.refused():
            return self._send(conversation, method, tail, body)
        if at_home and conversation.response.status == 200:
            self._authorization.accepted()
        return conversation.response

    def _redirected(self, location: str) -> GitUrl:
        try:
            address = urljoin(str(self._location).rstrip("/") + _GREETING, location)
            base, found, rest = address.partition("?")[0].rpartition("/info/refs")
            target = parse_url(base) if found and not rest else None
        except (GitError, ValueError):
            target = None
        if target is None or not target.is_http:
            raise self._bad_redirect("to a page that is not a repository, perhaps to sign in")
        if (self._location.scheme, target.scheme) == ("https", "http"):
            raise self._bad_redirect("from https to http")
        return replace(target, user=b"", password=b"")

    def _check(self, response: Response) -> None:
        status, wait = response.status, retry_after(response.headers)
        if status == 200:
            return
        host = self._location.address
        if status == 429 or (status == 403 and wait is not None):
            advice = "polling slows down by itself; if it lasts, raise interval and use a webhook"
            raise GitError("RateLimited", f"{host} is limiting requests; {advice}", True, wait)
        if status in {401, 203}:  # Azure DevOps answers a bad token with its sign-in page and 203
            raise self._unauthorized()
        if status == 403:
            raise GitError(
                "AccessDenied",
                f"{host} denied access to {self._url} (HTTP 403); "
                "give the account or token permission to read the repository",
            )
        if status == 410 and self._location.host == BITBUCKET_CLOUD and self._signs_in:
            raise GitError(
                "AuthenticationFailed",
                f"{host} no longer takes app passwords, as in {self._origin}; make an API token "
                "that may read repositories, and store it as password, with no username",
            )
        if status in {404, 410}:
            raise repository_not_found(self._url)
        if status == 407:
            message = "the proxy wants a sign-in; put user:password in the proxy variable"
            raise GitError("ProxyFailed", message)
        if status >= 500:
            message = f"{host} answered HTTP {status}; check the server, which is tried again"
            raise GitError("ServerError", message, True, wait)
        raise protocol_error(f"it has HTTP status {status}")

    @property
    def _signs_in(self) -> bool:
        return bool(self._credentials.sign_in_keys or self._url.user or self._url.password)

    @property
    def _origin(self) -> str:
        return self._credentials.origin if self._credentials.sign_in_keys else "url"

    def _unauthorized(self) -> GitError:
        if not same_origin(self._url, self._location):
            return GitError(
                "CredentialsRequired",
                f"{self._url} redirects to {self._location.origin}, which wants credentials. "
                "They are sent only to the host in url; set url to the new address",
            )
        if not self._signs_in:
            return GitError(
                "CredentialsRequired",
                f"{self._url} is private or does not exist; "
                "check url, and set auth to a Secret with a token",
            )
        return GitError(
            "AuthenticationFailed",
            f"{self._url.address} refused the credentials in {self._origin}; "
            "check that they are right, have not expired and can read the repository",
        )

    def _not_git(self) -> GitError:
        return GitError(
            "NotAGitServer",
            f"{self._url} does not answer as a git server; "
            "use the repository's clone URL, on a server that speaks git's smart HTTP",
        )

    def _bad_redirect(self, how: str) -> GitError:
        return GitError(
            "RedirectRefused",
            f"{self._url} redirects {how}; set url to the repository's clone URL, and check auth",
        )


@dataclass
class _HttpConversation:
    transport: HttpTransport
    version: int
    deadline: Deadline
    responses: ExitStack
    response: Response | None = None

    def greeting(self) -> Read:
        return self.transport.greet(self).read

    def ask(self, request: bytes) -> Read:
        return self.transport.post(self, request).read

    def finish(self) -> None:
        """Read the end of the last response, without which its connection cannot be used again."""
        with self.responses, suppress(GitError):
            for _ in range(4):
                if not (self.response and self.response.read()):
                    break
        self.response = None


def _content_type(response: Response) -> str:
    return response.headers.get("Content-Type", "").partition(";")[0].strip()
