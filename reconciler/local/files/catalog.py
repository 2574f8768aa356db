"""The objects that the manifests define. Where an edit is broken, the old object stays."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from gitsync import GitError
from gitsync.urls import parse_url
from reconciler.api.manifests.reader import Entry, ManifestProblem, Manifests, secret_data
from reconciler.api.model import Json
from reconciler.api.webhooks import TOKEN_KEY, WEBHOOK_LABEL
from reconciler.engine import Key


class Identity(NamedTuple):
    kind: str
    namespace: str
    name: str

    @classmethod
    def of(cls, entry: Entry | ManifestProblem) -> "Identity":
        return cls(entry.kind or "", entry.namespace or "default", entry.name or "")


@dataclass(frozen=True)
class Catalog:
    entries: Mapping[Identity, Entry] = field(default_factory=dict)
    problems: tuple[ManifestProblem, ...] = ()

    def functions(self) -> dict[Key, Json]:
        return {
            Key(namespace, name): with_absolute_url(entry)
            for (kind, namespace, name), entry in self.entries.items()
            if kind == "Function"
        }

    def sets(self) -> dict[Key, Json]:
        return {
            Key(namespace, name): with_absolute_url(entry)
            for (kind, namespace, name), entry in self.entries.items()
            if kind == "FunctionSet"
        }

    def all_values(self) -> list[Json]:
        return [it.body for it in self.entries.values() if it.kind in ("Secret", "ConfigMap")]

    def values(self, namespace: str, kind: str, name: str) -> Mapping[str, bytes] | None:
        """The data of a Secret or a ConfigMap."""
        entry = self.entries.get(Identity(kind, namespace, name))
        if entry is None:
            return None
        if kind == "Secret":
            return secret_data(entry.body)
        return {key: text.encode() for key, text in entry.body.get("data", {}).items()}

    def webhook_token(self, namespace: str, name: str) -> bytes | None:
        entry = self.entries.get(Identity("Secret", namespace, name))
        if entry and entry.body["metadata"].get("labels", {}).get(WEBHOOK_LABEL) == "true":
            return secret_data(entry.body).get(TOKEN_KEY)
        return None

    def updated(self, manifests: Manifests, only: Collection[str] = ()) -> "Catalog":
        """The catalog after a new reading. `only`, if not empty, names the Functions to take."""

        def is_selected(item: Entry | ManifestProblem) -> bool:
            return not only or item.kind != "Function" or item.name in (None, *only)

        problems = [problem for problem in manifests.problems if is_selected(problem)]
        read = [*manifests.functions, *manifests.sets, *manifests.secrets, *manifests.config_maps]
        fresh = {Identity.of(entry): entry for entry in read if is_selected(entry)}
        entries = {
            identity: fresh.get(identity, entry)
            for identity, entry in self.entries.items()
            if identity in fresh or any(may_hide(it, identity, entry.file) for it in problems)
        } | fresh
        return _one_function_for_each_path(replace(self, entries=entries, problems=tuple(problems)))


def may_hide(problem: ManifestProblem, identity: Identity, file: str) -> bool:
    """Whether an object that was in this file may be missing only because of the problem."""
    # The mistake may be in the very kind or name, so it cannot tell which object it is about.
    is_in_file = place_of(file).is_relative_to(place_of(problem.file))
    return is_in_file or Identity.of(problem) == identity


def place_of(given: str | Path) -> Path:
    """One name for a manifest or a folder, however it was typed. A linked file keeps its folder."""
    path = Path(given)
    return path.resolve() if path.is_dir() else path.parent.resolve() / path.name


def _one_function_for_each_path(catalog: Catalog) -> Catalog:
    entries, problems = dict(catalog.entries), list(catalog.problems)
    namespaces: dict[str, str] = {}
    for identity, entry in catalog.entries.items():
        kind, namespace, name = identity
        if kind == "Function" and namespaces.setdefault(name, namespace) != namespace:
            del entries[identity]
            message = (
                f"/{name} is the path of the Function in namespace {namespaces[name]}; "
                "rename one of them, or run them apart"
            )
            problems.append(ManifestProblem(entry.file, message, *identity))
    return Catalog(entries, tuple(problems))


def with_absolute_url(entry: Entry) -> Json:
    """A Function or a set, with a relative repository path taken from the manifest's folder."""
    spec = entry.body["spec"]
    git = spec.get("source", spec).get("gitRepository")
    try:
        url = git and parse_url(git["url"])
    except GitError:
        url = None  # the engine reports it
    if not url or url.scheme != "file" or Path(url.path).is_absolute():
        return entry.body
    folder = Path.home() if url.path.startswith("~/") else Path(entry.file).parent
    path = (folder / url.path.removeprefix("~/")).resolve()
    source = {"gitRepository": git | {"url": str(path)}}
    return entry.body | {"spec": spec | ({"source": source} if "source" in spec else source)}
