"""Reads a Function's repository from this machine, as the controller would."""

from collections.abc import Callable, Hashable, Mapping

import structlog

from auth.users_host_keys import UsersHostKeys
from gitsync import GitError, GitSettings, Snapshot, Source, fetch
from gitsync.fetching import Batch
from reconciler.api.function.source import GitRepository
from reconciler.api.reasons import Reason
from reconciler.engine.source.git import folder_alone, source_of

SecretReader = Callable[[str], Mapping[str, bytes] | None]

SETTINGS = GitSettings(allow_local=True)


def fetch_source(
    git: GitRepository,
    read_secret: SecretReader,
    plain_http_hosts: tuple[str, ...] = (),
    *,
    alone: bool = False,
) -> Snapshot:
    """Raises GitError. `alone` leaves out whatever lies outside baseDir.

    No signature is checked: callers compare the digest, or only look at the files' names.
    """

    def secret(name: str, field: str) -> Mapping[str, bytes]:
        if (data := read_secret(name)) is None:
            raise GitError(Reason.SECRET_NOT_FOUND, f"{field}: there is no Secret {name!r}")
        return data

    source = source_of(git.model_copy(update={"verify": None}), secret)
    _silence_log()
    return fetch(
        folder_alone(source) if alone else source, _settings(plain_http_hosts), UsersHostKeys()
    )


def fetch_sources(sources: Mapping[Hashable, Source], plain_http_hosts: tuple[str, ...]) -> Batch:
    _silence_log()
    return Batch(sources, _settings(plain_http_hosts), UsersHostKeys())


def _settings(plain_http_hosts: tuple[str, ...]) -> GitSettings:
    return SETTINGS.model_copy(update={"plain_http_hosts": plain_http_hosts})


def _silence_log() -> None:
    """It would go to standard output, which is for results."""
    structlog.configure(logger_factory=structlog.ReturnLoggerFactory())
