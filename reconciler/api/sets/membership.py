"""What a set records on each of its Functions, so that neither needs the other to go on."""

import json
from functools import lru_cache

from pydantic import Field

from reconciler.api.function.spec import Function
from reconciler.api.function.status import NewerFormat
from reconciler.api.model import Json, Model

SET_LABEL = "gitfn.dev/set"
"""Holds the set's name."""
PREVIEW_LABEL = "gitfn.dev/preview"
"""Holds the number of the pull request."""
ADOPT_BY = "gitfn.dev/adopt-by"
"""An annotation that names the set which may take a Function over."""
MEMBERSHIP = "gitfn.dev/membership"
"""The annotation that holds a `Membership`, as JSON."""

CHECKOUT = "HEAD"
"""Stands for the commit when a set follows the files of a checkout."""

FORMAT_VERSION = 1


class Membership(Model):
    """All that the Function's spec is made of."""

    format_version: int = FORMAT_VERSION
    set_name: str
    name: str
    """The Function's own: a copy under another name is no member."""
    preview: int | None = None
    trusted_with: tuple[str, ...] = ()
    """Of a preview: the switches of `previews.allowed` that are on."""
    manifest: str = Field(repr=False)
    """The spec as its author wrote it, as JSON, less what the set supplies."""
    labels: dict[str, str] = Field(default_factory=dict)
    annotations: dict[str, str] = Field(default_factory=dict)
    overrides: tuple[Json, ...] = Field((), repr=False)
    overridden_by: str | None = None
    """The field manager that last changed these overrides, if the platform records one."""
    repository: Json = Field(repr=False)
    """A `gitRepository` whose baseDir is the folder and whose reference is a commit."""
    ref: str = ""
    """The branch or tag that led to that commit."""
    signer: str = ""
    """Whose signature on it the set verified."""
    files: str
    """Changes when the Function's files do."""
    barred: dict[str, str] = Field(default_factory=dict)
    """By digest, why `allowed` no longer admits a kept revision's manifest."""
    submodules: tuple[str, ...] = ()
    """The set's `allowed.submodules`."""
    former_groups: dict[str, str] = Field(default_factory=dict)
    """By topic, the consumer groups of the Functions that were pruned when this one was added."""
    defaults_version: int | None = None
    """Of the rules that its commit was admitted under. Absent means 1."""

    @property
    def has_first_defaults(self) -> bool:
        """Whether release 0.2 admitted its commit, before profiles and submodules were limited."""
        return self.defaults_version is None

    @property
    def path(self) -> str:
        return str(self.repository["baseDir"])

    @property
    def commit(self) -> str:
        return str(self.repository["reference"])

    def to_text(self) -> str:
        fields = self.model_dump(mode="json", by_alias=True, exclude_defaults=True)
        return compact({"formatVersion": FORMAT_VERSION, **fields})


def compact(value: Json) -> str:
    """The one text of a JSON value."""
    return json.dumps(value, sort_keys=True, separators=(",", ":"))


def membership_of(function: Function) -> Membership | None:
    return read_membership(function.metadata.name, function.metadata.annotations)


def read_membership(name: str, annotations: dict[str, str]) -> Membership | None:
    """None for a Function of no set, or one whose record is damaged. Raises NewerFormat."""
    found = _parse(text) if (text := annotations.get(MEMBERSHIP)) else None
    return found if found and found.name == name else None


@lru_cache(maxsize=64)  # a pass asks several times
def _parse(text: str) -> Membership | None:
    try:
        fields = json.loads(text)
        if (version := fields["formatVersion"]) > FORMAT_VERSION:
            raise NewerFormat(
                f"{MEMBERSHIP} has format {version}, and this release reads {FORMAT_VERSION}: "
                "upgrade gitfn"
            )
        found = Membership.model_validate(fields)
        is_whole = isinstance(json.loads(found.manifest), dict) and found.path and found.commit
    except (ValueError, KeyError, TypeError):
        return None
    return found if is_whole else None
