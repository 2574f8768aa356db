"""Who wrote a field, as `metadata.managedFields` tells it."""

from collections.abc import Collection

from reconciler.api.model import Json
from reconciler.api.printable import printable


def last_manager(stored: Json, paths: Collection[tuple[str, ...]]) -> str | None:
    """Of those that own one of these fields, the last to write. A removed field has no owner."""
    entries = stored["metadata"].get("managedFields", ())
    owners = [it for it in entries if any(_owns(it.get("fieldsV1", {}), path) for path in paths)]
    last: Json = max(owners, key=lambda entry: entry.get("time", ""), default={})
    return printable(last.get("manager", ""), keep="") or None


def _owns(fields: Json, path: tuple[str, ...]) -> bool:
    return not path or (f"f:{path[0]}" in fields and _owns(fields[f"f:{path[0]}"], path[1:]))
