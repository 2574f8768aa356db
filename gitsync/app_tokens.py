"""A GitHub App's installation tokens: each for one repository and one purpose."""

import json
import re
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from email.utils import parsedate_to_datetime
from typing import Any
from urllib.parse import quote, unquote

from auth import Credentials
from auth.credentials import GitHubApp
from gitsync.errors import GitError
from gitsync.network import Deadline, GuardedHttp, rate_limit_wait
from gitsync.urls import GitUrl

_RENEW_AFTER = 0.8
"""The share of a token's life after which the next one is asked for."""
_USUAL_LIFE = 3600.0
_MAX_ANSWER_BYTES = 1 << 20


def github_api(repository: GitUrl) -> str:
    """Where the API of a repository's host usually is."""
    host = "github.com" if repository.host == "ssh.github.com" else repository.host
    if host == "github.com" or host.endswith(".ghe.com"):
        return f"https://api.{host}"
    if not repository.is_http:
        return GitUrl("https", host, 443, "").origin + "/api/v3"
    return "/".join([repository.origin, *repository.path.strip("/").split("/")[:-2], "api/v3"])


@dataclass(frozen=True, slots=True)
class Grant:
    """What a token is good for. Each purpose has its own, so that one refusal stops no other."""

    credentials: Credentials
    api: str
    owner: str
    repository: str
    permission: str
    access: str

    @classmethod
    def of(
        cls, credentials: Credentials, url: GitUrl, permission: str, access: str, api: str = ""
    ) -> "Grant":
        names = unquote(url.path).strip("/").removesuffix(".git").split("/")
        if len(names) < 2:
            raise GitError("InvalidURL", "a GitHub App needs a url that ends in owner/repository")
        given = api or (credentials.github_app and credentials.github_app.api)
        return cls(credentials, given or github_api(url), names[-2], names[-1], permission, access)


@dataclass(slots=True, repr=False)
class _Token:
    value: str = ""
    renew_at: float = 0.0
    ends_at: float = 0.0
    """Both by the wall clock, which goes on while a laptop sleeps."""
    minting: threading.Lock = field(default_factory=threading.Lock)


class AppTokens:
    """Any thread may call it."""

    def __init__(self, http: GuardedHttp, clock: Callable[[], float] = time.time) -> None:
        self._clock = clock
        self._http = http
        self._lock = threading.Lock()
        self._tokens: dict[Grant, _Token] = {}

    def get(self, grant: Grant, deadline: Deadline) -> str:
        with self._lock:
            if grant not in self._tokens:
                self._drop_ended()
            token = self._tokens.setdefault(grant, _Token())
        while not token.minting.acquire(timeout=min(deadline.check(), 1.0)):
            continue
        try:
            if (now := self._clock()) >= token.renew_at:
                try:
                    token.value, life = _Minting(self._http, grant, deadline).run()
                    token.renew_at, token.ends_at = now + _RENEW_AFTER * life, now + life
                except GitError as error:
                    if not (error.transient and now < token.ends_at):
                        raise
                    token.renew_at = min(now + (error.retry_after or 30), token.ends_at)
            return token.value
        finally:
            token.minting.release()

    def discard(self, grant: Grant) -> None:
        """Its token was refused: it may have been revoked."""
        with self._lock:
            self._tokens.pop(grant, None)

    def _drop_ended(self) -> None:
        now, kept = self._clock(), self._tokens.items()
        self._tokens = {key: it for key, it in kept if it.ends_at > now or it.minting.locked()}


class _Minting:
    def __init__(self, http: GuardedHttp, grant: Grant, deadline: Deadline) -> None:
        if grant.credentials.github_app is None:
            raise ValueError("these credentials are not an App's")
        self._app: GitHubApp = grant.credentials.github_app
        self._http = http
        self._grant = grant
        self._deadline = deadline

    def run(self) -> tuple[str, float]:
        """A token, and the seconds that it lasts."""
        grant = self._grant
        narrowed = {
            "repositories": [grant.repository],
            "permissions": {grant.permission: grant.access},
        }
        installation = self._app.installation_id or self._installation()
        answer, headers = self._call(f"/app/installations/{installation}/access_tokens", narrowed)
        token = answer.get("token")
        if not (isinstance(token, str) and re.fullmatch(r"[!-~]+", token)):
            raise self._not_github()
        with suppress(KeyError, TypeError, ValueError):
            ends = datetime.fromisoformat(answer["expires_at"])
            return token, (ends - parsedate_to_datetime(headers.get("Date", ""))).total_seconds()
        return token, _USUAL_LIFE

    def _installation(self) -> int:
        owner = quote(self._app.owner or self._grant.owner, safe="")
        path = f"/repos/{owner}/{quote(self._grant.repository, safe='')}/installation"
        if not isinstance(number := self._call(path)[0].get("id"), int):
            raise self._not_github()
        return number

    def _call(self, path: str, body: object = None) -> tuple[dict[str, Any], Mapping[str, str]]:
        headers = {
            "Accept": "application/vnd.github+json",
            "Content-Type": "application/json",
            "Authorization": f"Bearer {self._app.claim(time.time())}",
        }
        with self._http.request(
            "POST" if body else "GET",
            self._grant.api + path,
            headers=headers,
            body=json.dumps(body).encode() if body else None,
            credentials=self._grant.credentials,
            deadline=self._deadline,
        ) as response:
            text = response.read_up_to(_MAX_ANSWER_BYTES)
        if response.status not in {200, 201}:
            raise self._refusal(response.status, response.headers, text)
        with suppress(ValueError, RecursionError):
            if isinstance(answer := json.loads(text), dict):
                return answer, response.headers
        raise self._not_github()

    def _refusal(self, code: int, headers: Mapping[str, str], text: bytes) -> GitError:
        grant = self._grant
        said = f"{grant.api} answered {code} to the App in {grant.credentials.origin}"
        repository = f"{grant.owner}/{grant.repository}"
        if wait := rate_limit_wait(code, headers, text):
            return GitError("RateLimited", f"{said}, which is over its rate limit", True, wait)
        if code >= 500:
            return GitError("ServerError", f"{said}; it will be asked again", transient=True)
        if code == 401:
            advice = (
                "check githubAppID, that the key is one of that App's, and this machine's clock"
            )
            return GitError("AuthenticationFailed", f"{said}; {advice}")
        if code == 404:
            advice = f"install the App on {repository}, and check any githubAppInstallationID"
            return GitError("AccessDenied", f"{said}; {advice}")
        if code in {403, 422}:
            return GitError(
                "AccessDenied",
                f"{said}; check that its installation is not suspended, covers {repository}, "
                f"and may {grant.access} {grant.permission}",
            )
        if 300 <= code < 400:
            advice = "its key never follows a redirect, so correct url or githubAppBaseURL"
            return GitError("RedirectRefused", f"{said}; {advice}")
        return self._not_github()

    def _not_github(self) -> GitError:
        message = f"{self._grant.api} does not answer as GitHub's API; check githubAppBaseURL"
        return GitError("ProtocolError", message, transient=True)
