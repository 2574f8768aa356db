"""What commands and the dashboard changed, laid over the manifests. No file is written.

As with `kubectl apply`, a change lasts until the manifest changes that same field.
"""

from collections.abc import Mapping
from typing import Any

from reconciler.api.model import Json
from reconciler.api.sets.merge_patch import merged
from reconciler.engine import Key


class Overlay:
    """Its owner keeps calls from overlapping."""

    def __init__(self) -> None:
        self._beneath: Mapping[Key, Json] = {}
        self._created: dict[Key, Json] = {}
        self._deleted: set[Key] = set()
        self._patches: dict[Key, Json] = {}

    def over(self, manifests: Mapping[Key, Json]) -> dict[Key, Json]:
        """Take a new reading of the manifests, and give the objects that are in force."""
        for key, old in self._beneath.items():
            if (new := manifests.get(key)) != old:
                self._deleted.discard(key)
                patch = self._patches.pop(key, None)
                if patch and new:
                    self._patches[key] = _unchallenged(patch, old, new)
        names = {key.name for key in manifests.keys() - self._deleted}
        for key in [key for key in self._created if key.name in names]:
            self.delete(key)
            self._deleted.discard(key)
        self._beneath = manifests
        kept = {key: body for key, body in manifests.items() if key not in self._deleted}
        return {
            key: merged(body, self._patches[key]) if key in self._patches else body
            for key, body in (kept | self._created).items()
        }

    def preview(self, key: Key, patch: Json) -> Json:
        """What `patch` would make of an object."""
        manifest = self._created.get(key) or self._beneath[key]
        result: Json = merged(merged(manifest, self._patches.get(key, {})), patch)
        return result

    def patch(self, key: Key, patch: Json) -> None:
        self._patches[key] = _combined(self._patches.get(key, {}), patch)

    def settle(self, key: Key) -> None:
        """Forget the changes to an object: its manifest now says all."""
        self._patches.pop(key, None)
        self._created.pop(key, None)
        self._deleted.discard(key)

    def create(self, key: Key, manifest: Json) -> None:
        self._created[key] = manifest

    def created(self) -> set[Key]:
        return set(self._created)

    def delete(self, key: Key) -> None:
        self._patches.pop(key, None)
        if self._created.pop(key, None) is None:
            self._deleted.add(key)


def _combined(first: Any, second: Any) -> Any:
    """One patch for two. Unlike `merged`, it keeps the nulls."""
    if not (isinstance(first, dict) and isinstance(second, dict)):
        return second
    return first | {key: _combined(first.get(key), value) for key, value in second.items()}


def _unchallenged(patch: Json, old: Json, new: Json) -> Json:
    """The part of a patch that is about fields which an edit left alone."""
    kept = {}
    for key, value in patch.items():
        before, after = old.get(key), new.get(key)
        if before == after:
            kept[key] = value
        elif all(isinstance(each, dict) for each in (value, before or {}, after)):
            kept[key] = _unchallenged(value, before or {}, new[key])
    return kept
