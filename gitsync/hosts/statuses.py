"""What a commit status is, and the request that sets one on each host."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, get_args
from urllib.parse import quote

from auth import CredentialError, Credentials, read_credentials
from auth.credentials import APP_ID, Kind, basic_authorization
from auth.text import secret_text
from gitsync.app_tokens import Grant
from gitsync.errors import GitError
from gitsync.hosts.status_routes import COMMIT, ROUTES, invalid_status
from gitsync.references import BRANCHES, TAGS
from gitsync.urls import GitUrl, parse_url

CommitState = Literal["pending", "success", "failure", "overtaken"]

_STATES = {
    provider: dict(zip(get_args(CommitState), words.split(), strict=True))
    for provider, words in {
        "github": "pending success failure failure",
        "gitlab": "pending success failed canceled",
        "gitea": "pending success failure skipped",
        "bitbucket": "INPROGRESS SUCCESSFUL FAILED STOPPED",
        "bitbucketDataCenter": "INPROGRESS SUCCESSFUL FAILED CANCELLED",
        "azureDevOps": "pending succeeded failed notApplicable",
    }.items()
}
_TOKEN_KEYS = ("token", "bearerToken", "password")
_MAX_TEXT = 255
_MAX_BITBUCKET_KEY = 40


@dataclass(frozen=True, slots=True)
class CommitStatus:
    commit: str
    state: CommitState
    context: str
    description: str
    link: str = field(default="", compare=False)
    ref: str = field(default="", compare=False)
    """The full name of the branch or tag that led to the commit, if that is known."""
    pipeline: int | None = field(default=None, compare=False)
    """Where GitLab put the commit's first status, and the later ones must go."""


@dataclass(frozen=True, slots=True)
class StatusTarget:
    """Where one repository's statuses go, and with which token."""

    provider: str
    host: str
    url: str
    credentials: Credentials
    page: str = ""
    grant: Grant | None = None
    """For a GitHub App, the token to ask for."""

    @classmethod
    def read(
        cls,
        provider: str,
        repository_url: str,
        address: str | None,
        secret_name: str,
        secret_data: Mapping[str, bytes],
    ) -> "StatusTarget":
        """Work out the API's URL and read the token. Raises CredentialError or GitError."""
        if provider not in ROUTES:
            raise invalid_status(f"commitStatus.provider must be one of {', '.join(ROUTES)}")
        repository = parse_url(repository_url)
        credentials = _read_token(provider, secret_name, secret_data)
        app = credentials.github_app
        address = address or (app.api if app else None)
        route = ROUTES[provider](repository, _parse_address(address) if address else None)
        grant = Grant.of(credentials, repository, "statuses", "write", route.api) if app else None
        return cls(
            provider, parse_url(route.api).address, route.url, credentials, route.page, grant
        )

    @property
    def quota(self) -> tuple[str, str]:
        """Targets with the same value share a rate limit."""
        app = self.credentials.github_app
        return self.host, app.id if app else self.credentials.authorization(b"") or ""

    def request(
        self, status: CommitStatus, app_token: str = ""
    ) -> tuple[str, dict[str, str], bytes]:
        """The URL, headers and body of the POST that sets `status`."""
        commit = quote(status.commit, safe="")
        body = self._body(status, status.link or self.page.replace(COMMIT, commit))
        sent = json.dumps({name: value for name, value in body.items() if value}).encode()
        return self.url.replace(COMMIT, commit), self.headers(app_token), sent

    def headers(self, app_token: str = "") -> dict[str, str]:
        kinds = {"Accept": "application/json", "Content-Type": "application/json"}
        return kinds | self._signed_in(app_token)

    def _signed_in(self, app_token: str) -> dict[str, str]:
        token = app_token or self.credentials.bearer_token
        match self.provider:
            case "github":
                return {"Authorization": f"Bearer {token}"}
            case "gitlab":
                return {"PRIVATE-TOKEN": token}
            case "gitea":
                return {"Authorization": f"token {token}"}
            case "azureDevOps":
                return {"Authorization": basic_authorization(b"", token.encode())}
        authorization = self.credentials.authorization(b"") or ""
        return {"Authorization": authorization, "X-Atlassian-Token": "no-check"}

    def _body(self, status: CommitStatus, link: str) -> dict[str, object]:
        context = _shorten(status.context, _MAX_TEXT)
        body: dict[str, object] = {
            "state": _STATES[self.provider][status.state],
            "description": _shorten(
                status.description, 140 if self.provider == "github" else _MAX_TEXT
            ),
        }
        match self.provider:
            case "bitbucket" | "bitbucketDataCenter":
                key = hashlib.sha256(status.context.encode()).hexdigest()[:_MAX_BITBUCKET_KEY]
                return body | {"key": key, "name": context, "url": link}
            case "azureDevOps":
                genre, _, name = context.partition("/")
                return body | {"context": {"genre": genre, "name": name}, "targetUrl": link}
            case "gitlab":
                body |= {"ref": _short_name(status.ref), "pipeline_id": status.pipeline}
        return body | {"context": context, "target_url": link}


def _short_name(ref: str) -> str:
    return ref.split("/", 2)[2] if ref.startswith((BRANCHES, TAGS)) else ""


def _parse_address(address: str) -> GitUrl:
    try:
        url = parse_url(address)
    except GitError:
        url = None
    if not url or not url.is_http or url.user or url.password:
        raise invalid_status("commitStatus.address must be an http(s) URL with no user or query")
    return url


def _read_token(provider: str, secret_name: str, data: Mapping[str, bytes]) -> Credentials:
    read = {*_TOKEN_KEYS, APP_ID, "username"} & data.keys()
    texts = {key: secret_text(secret_name, key, data[key]) for key in sorted(read)}
    present = {key for key, text in texts.items() if text}
    kind: Kind = "bearer"
    if provider == "github" and APP_ID in present and "token" not in present:
        kind = "githubApp"
    elif present.isdisjoint(_TOKEN_KEYS):
        raise CredentialError(
            "SecretKeyMissing",
            f'Secret "{secret_name}" lacks the API token that commitStatus needs: '
            "add it under the key token",
        )
    elif (
        provider.startswith("bitbucket") and "username" in present and "bearerToken" not in present
    ):
        # Git's stand-in for a user goes with an access token, which the API takes only as a bearer.
        kind = "bearer" if texts["username"] == "x-token-auth" else "basic"
    return read_credentials(kind, secret_name, data)


def _shorten(text: str, limit: int) -> str:
    """One printable line. GitHub refuses characters beyond the Basic Multilingual Plane."""
    line = " ".join(text.split())
    line = line if len(line) <= limit else f"{line[: limit - 3]}..."
    return "".join(char if char.isprintable() and char <= "\uffff" else "?" for char in line)
