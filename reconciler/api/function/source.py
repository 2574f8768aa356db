"""Code that is written in the manifest."""

from base64 import b64decode
from collections.abc import Sequence
from itertools import pairwise
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from reconciler.api.durations import LONGEST_TEXT, duration_between, parse_duration
from reconciler.api.kubernetes.key_values import Base64, Unicode
from reconciler.api.kubernetes.names import ImageName, ObjectName
from reconciler.api.model import NO_NULLS, Bool, Closed, Rule, Text, matching, not_blank
from reconciler.api.validation import InvalidSpec

# etcd holds 1.5 MiB for an object, its status and its managed fields included.
MOST_BYTES = 2**20
_LONGEST_NAME = 255
_LONGEST_PATH = 1024


def _check_paths(files: dict[str, str]) -> dict[str, str]:
    for path in files:
        names = path.split("/")
        if not path.isprintable() or any(n.lower() in {"", ".", "..", ".git"} for n in names):
            raise ValueError(
                f"the path {path[:100]!r} must be relative, such as lib/prices.py, "
                "with no part that is empty, '.', '..' or '.git'"
            )
        too_long = any(len(name.encode()) > _LONGEST_NAME for name in names)
        if too_long or len(path.encode()) > _LONGEST_PATH:
            raise ValueError(
                f"the path {path[:100]!r} must be at most {_LONGEST_PATH} bytes long, "
                f"and each part at most {_LONGEST_NAME}"
            )
    return files


def _clash(paths: Sequence[str]) -> str | None:
    """A path that is given twice, or both as a file and as a folder."""
    ordered = sorted(f"{path}/" for path in paths)
    return next((one[:-1] for one, other in pairwise(ordered) if other.startswith(one)), None)


_PATHS = AfterValidator(_check_paths)


class Inline(Closed):
    source: Text = Field(repr=False)
    """The text of the handler's file."""
    dependencies: Unicode | None = Field(default=None, repr=False)
    """The text of requirements.txt or package.json."""
    files: Annotated[dict[str, Unicode], NO_NULLS, _PATHS] | None = Field(default=None, repr=False)
    """Further text files, by their path from the source folder."""
    binary_files: Annotated[dict[str, Base64], NO_NULLS, _PATHS] | None = Field(
        default=None, repr=False
    )
    """Further files in base64, by their path from the source folder."""

    def contents(self, handler_file: str, dependency_file: str | None) -> dict[str, bytes]:
        """Every file by its path. The runtime names the first two. Raises InvalidSpec."""
        files = [(handler_file, self.source.encode())]
        if dependency_file and self.dependencies and self.dependencies.strip():
            files.append((dependency_file, self.dependencies.encode()))
        files += [(path, text.encode()) for path, text in (self.files or {}).items()]
        files += [(path, b64decode(text)) for path, text in (self.binary_files or {}).items()]
        if path := _clash([path for path, _ in files]):
            raise InvalidSpec(
                f"spec.source.inline: {path!r} is where source or dependencies is written; "
                "remove it from files and binaryFiles"
            )
        return dict(files)

    @model_validator(mode="after")
    def _can_be_stored_and_unpacked(self) -> Self:
        further = [*(self.files or {}).items(), *(self.binary_files or {}).items()]
        if path := _clash([path for path, _ in further]):
            raise ValueError(f"{path[:100]!r} is given twice, or as a file and a folder; keep one")
        texts = [self.source, self.dependencies or "", *(path + text for path, text in further)]
        if (size := sum(len(text.encode()) for text in texts)) > MOST_BYTES:
            raise ValueError(
                f"holds {size:,} bytes, and a Function has room for {MOST_BYTES:,}; "
                "put the code in a git repository"
            )
        return self


RollOn = Literal["commit", "sourceChange"]
Provider = Literal["github", "gitlab", "gitea", "bitbucket", "bitbucketDataCenter", "azureDevOps"]

_LINK = matching(
    r"https?://(?:[!-z|~]|\{(?:namespace|name|commit)\})+",
    "must be an http(s) URL, with no placeholders but {namespace}, {name} and {commit}",
)


class Auth(Closed):
    type: Literal["basic", "bearer", "key", "githubApp"]
    """How to sign in: a user name and password, a bearer token, an SSH key or a GitHub App."""
    secret_name: Annotated[str, not_blank("SecretName is required and cannot be empty")]
    """The Secret with the credentials, in the Function's namespace."""


class Verify(Closed):
    secret_name: ObjectName
    """The Secret with the trusted public keys: *.asc, *.sshpub or allowed_signers."""
    mode: Literal["commit", "tag", "both"] | None = None
    """What must be signed. Defaults to commit."""


class CommitStatusSpec(Closed):
    provider: Provider
    """The kind of git host."""
    secret_name: ObjectName
    """The Secret with the API token, in the Function's namespace."""
    address: Text | None = Field(default=None, repr=False)
    """The address of the host's API, when it does not follow from the repository's URL."""
    target_url: Annotated[str, Field(max_length=1024), _LINK] | None = Field(None, repr=False)
    """A status's link, in place of status.url. {namespace}, {name} and {commit} are filled in."""


class GitRepository(Closed):
    # Kyma's API server stores a blank URL, so only Python refuses it.
    url: Annotated[str, AfterValidator(not_blank("must not be blank").check)] = Field(repr=False)
    """The repository, over HTTP(S) or SSH."""
    base_dir: str = "/"
    """The folder that holds the Function. Defaults to the root."""
    include: Annotated[tuple[Text, ...], Field(max_length=100)] | None = None
    """Further folders and files that belong to the source, from the repository's root."""
    reference: Annotated[
        str, not_blank("Reference cannot be empty; leave it out to follow HEAD")
    ] = Field(default="HEAD", json_schema_extra={"x-stored-default": "HEAD"})
    """A branch, tag, full ref, commit, or "semver:RANGE"."""
    tag_prefix: Annotated[Text, Field(max_length=256)] | None = None
    """With "semver:RANGE", what comes before the version in a tag's name, such as "orders/"."""
    interval: Annotated[str, Field(max_length=LONGEST_TEXT), duration_between("1s", "8760h")] = "1m"
    """How often to poll, at least 1s. Defaults to 1m."""
    roll_on: RollOn | None = None
    """Roll on every commit, or only when the files change. The controller sets the default."""
    auth: Auth | None = None
    """Credentials for a private repository."""
    lfs: Bool | None = None
    """Whether to fetch the files that are stored in Git LFS."""
    verify: Verify | None = None
    """Runs only what a trusted key has signed."""
    commit_status: CommitStatusSpec | None = None
    """Reports each rollout on its commit at the git host."""

    @property
    def interval_seconds(self) -> float:
        return parse_duration(self.interval)


PREFIX_NEEDS_RANGE = Rule(
    'tagPrefix needs a reference such as "semver:^1.2"; give one, or leave tagPrefix out',
    "!has(self.tagPrefix) || has(self.reference) && self.reference.startsWith('semver:')",
    lambda git: git.tag_prefix is None or git.reference.startswith("semver:"),
)


class FunctionSource(Closed):
    git_repository: Annotated[GitRepository, PREFIX_NEEDS_RANGE] | None = None
    """Code in a git repository."""
    inline: Inline | None = None
    """Code in the manifest."""
    image: ImageName | None = None
    """A ready image that serves HTTP on port 8080."""
