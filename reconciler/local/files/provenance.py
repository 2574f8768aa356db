"""Where a Function was defined, which tells its stored state from that of a namesake."""

from typing import Literal, Self

from reconciler.api.manifests.reader import Entry
from reconciler.api.model import Json, Model, fingerprint
from reconciler.local.files.catalog import place_of


class Provenance(Model):
    version: Literal[1] = 1
    file: str | None = None
    """The manifest of the Function or of its set. None for one that the dashboard made."""
    set_name: str | None = None
    source: str | None = None
    """A hash of the repository and folder, or of the inline code. None once it is deleted."""
    is_removed: bool = False
    """It was seen to be missing from that manifest."""
    values: tuple[str, ...] = ()
    """Hashes of the Secrets, ConfigMaps and env files that its last verdict was reached under."""

    @classmethod
    def of(cls, entry: Entry) -> Self:
        file, spec = str(place_of(entry.file)), entry.body["spec"]
        if entry.kind == "FunctionSet":
            return cls(file=file, set_name=entry.name, source=_hash_of(spec, entry.name))
        return cls(file=file, source=_hash_of(spec["source"]))

    @classmethod
    def without_file(cls, manifest: Json) -> Self:
        return cls(source=_hash_of(manifest["spec"]["source"]))

    def is_namesake_of(self, earlier: "Provenance") -> bool:
        """Another source is only an edit for as long as the Function stays in its file."""
        return self.source != earlier.source and (earlier.is_removed or self.file != earlier.file)


def _hash_of(source: Json, *more: str) -> str:
    git = source.get("gitRepository")
    return fingerprint([git["url"], git.get("baseDir")] if git else source, *more)
