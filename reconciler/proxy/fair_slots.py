"""A limited number of places, so shared that no group can take all."""

from collections.abc import Hashable
from typing import Generic, TypeVar

Item = TypeVar("Item")


class FairSlots(Generic[Item]):
    def __init__(self, each: int, total: int) -> None:
        self._each = each
        self._total = total
        self._groups: dict[Hashable, dict[Item, None]] = {}
        self._count = 0

    def __len__(self) -> int:
        return self._count

    def __contains__(self, group: Hashable) -> bool:
        return group in self._groups

    def of(self, group: Hashable) -> list[Item]:
        return list(self._groups.get(group, ()))

    def add(self, group: Hashable, item: Item, *, oldest_goes: bool = False) -> Item | None:
        """Returns what has lost its place for lack of room, which may be `item` itself."""
        own = self._groups.setdefault(group, {})
        own[item] = None
        self._count += 1
        if len(own) <= self._each:
            if self._count <= self._total:
                return None
            group = max((group, *self._groups), key=lambda each: len(self._groups[each]))
        items = self._groups[group]
        dropped = next(iter(items) if oldest_goes else reversed(items))
        self.discard(group, dropped)
        return dropped

    def discard(self, group: Hashable, item: Item) -> None:
        if item in (items := self._groups.get(group, {})):
            del items[item]
            self._count -= 1
            if not items:
                del self._groups[group]
