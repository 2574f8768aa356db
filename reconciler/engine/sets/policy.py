"""What a set's spec says about turning manifests into Functions."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import NamedTuple, Self

from reconciler.api.kubernetes.managers import last_manager
from reconciler.api.model import Json
from reconciler.api.sets.spec import Allowed, FunctionSet, Override
from reconciler.api.validation import nearest
from reconciler.engine.sets.allow_list import AllowList
from reconciler.engine.sets.member_manifests import MemberManifest


class OverrideManagers(NamedTuple):
    """The field managers that own a set's two lists of overrides."""

    of_set: str | None = None
    of_previews: str | None = None

    @classmethod
    def of(cls, stored: Json) -> Self:
        paths = ("spec", "overrides"), ("spec", "previews", "overrides")
        return cls(*(last_manager(stored, [path]) for path in paths))


@dataclass(frozen=True, kw_only=True)
class SetPolicy:
    """A set's own, or with other values, that of one of its previews."""

    namespace: str
    set_name: str
    uid: str
    repository: Json = field(repr=False)
    overrides: tuple[Override, ...]
    managers: OverrideManagers
    allowed: Allowed
    prune: bool
    allow_empty: bool
    preview: int | None = None
    """The Functions of each pull request are planned apart from the set's, and from each other."""
    trusted_with: tuple[str, ...] = ()
    """What a preview's pods get that they otherwise would not."""
    is_own_secret: Callable[[str], bool] = field(compare=False, default=lambda _: False)
    adapt: Callable[[MemberManifest], MemberManifest] = field(compare=False, default=lambda it: it)
    """Changes a manifest, its name included, before it is judged. It may raise BadManifest."""

    @classmethod
    def of(
        cls,
        function_set: FunctionSet,
        is_labelled: Callable[[str], bool],
        managers: OverrideManagers = OverrideManagers(),  # noqa: B008
    ) -> Self:
        """`is_labelled` tells whether a Secret carries a label of gitfn's, as a webhook's does."""
        metadata, spec, own = function_set.metadata, function_set.spec, secrets_of(function_set)
        return cls(
            namespace=metadata.namespace,
            set_name=metadata.name,
            uid=metadata.uid,
            repository=spec.git_repository.model_dump(
                mode="json", by_alias=True, exclude_defaults=True
            ),
            overrides=spec.overrides,
            managers=managers,
            allowed=spec.allowed,
            prune=spec.prune,
            allow_empty=spec.allow_empty,
            is_own_secret=lambda name: name in own or is_labelled(name),
        )

    @property
    def allow_list(self) -> AllowList:
        where = "allowed" if self.preview is None else "previews.allowed"
        return AllowList(self.allowed, self.is_own_secret, where)

    @property
    def overridden_by(self) -> str | None:
        return self.managers.of_set if self.preview is None else self.managers.of_previews

    def overrides_for(self, name: str) -> tuple[Json, ...]:
        """A preview is matched by the name of the Function that it is a copy of."""
        name = name if self.preview is None else name.removesuffix(f"-pr-{self.preview}")
        return tuple(each.spec for each in self.overrides if fnmatchcase(name, each.name))


def unmatched_overrides(function_set: FunctionSet, names: Collection[str]) -> Iterator[str]:
    """A warning for each override that applies to none of the Functions with these names."""
    spec = function_set.spec
    for where, overrides in (
        ("spec.overrides", spec.overrides),
        ("spec.previews.overrides", spec.previews.overrides if spec.previews else ()),
    ):
        for index, each in enumerate(overrides if names else ()):
            if each.name not in names and not any(fnmatchcase(it, each.name) for it in names):
                guess = nearest(each.name, names)
                remedy = f"did you mean {guess!r}?" if guess else "correct it or remove it"
                yield f"{where}[{index}].name: {each.name!r} matches no Function; {remedy}"


def secrets_of(function_set: FunctionSet) -> list[str]:
    """Those that the set itself uses."""
    git = function_set.spec.git_repository
    users = (git.auth, git.verify, git.commit_status, function_set.spec.previews)
    return [user.secret_name for user in users if user]
