"""Which files make room for a new one."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from reconciler.store.items import Slot


class CachedFile(NamedTuple):
    slot: Slot
    size: int
    in_use: bool
    read_at: float


def to_evict(
    cached: Iterable[CachedFile], reserved: Mapping[str, int], namespace: str, excess: int
) -> list[Slot] | None:
    """None if `namespace` may not free that many bytes. `reserved` includes what it asks for.

    What no pod uses goes first. What is in use goes only from namespaces that hold more than this
    one, so that no tenant can crowd out another, or from its own layers, which pods can make again.
    """
    files, shares = list(cached), Counter(reserved)
    for file in files:
        shares[file.slot.owner.namespace] += file.size
    files.sort(key=lambda file: (file.in_use, -shares[file.slot.owner.namespace], file.read_at))
    evicted = []
    for file in files:
        holder = file.slot.owner.namespace
        is_own_layer = holder == namespace and file.slot.item.kind == "layer"
        if not file.in_use or is_own_layer or shares[holder] > shares[namespace]:
            evicted.append(file.slot)
            shares[holder] -= file.size
            if (excess := excess - file.size) <= 0:
                return evicted
    return None
