"""Lists names in a message, however many there are."""

from collections.abc import Sequence


def listed(names: Sequence[str], most: int = 5) -> str:
    """Such as "a, b and 3 more"."""
    more = len(names) - most
    return ", ".join(names[:most]) + (f" and {more} more" if more > 0 else "")
