"""JSON merge patches, as in RFC 7386."""

from typing import Any


def merged(target: Any, patch: Any) -> Any:
    """Applies a patch: mappings merge, a null removes a field, and anything else replaces."""
    if not isinstance(patch, dict):
        return patch
    result = dict(target) if isinstance(target, dict) else {}
    for key, value in patch.items():
        if value is None:
            result.pop(key, None)
        else:
            result[key] = merged(result.get(key), value)
    return result
