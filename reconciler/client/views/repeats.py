"""Tells a failure once, though several conditions and Events carry it. All is pure."""

from collections.abc import Iterable

from reconciler.api.function.status import Condition
from reconciler.api.reasons import READY, STALLED

_SHORTEST_CAUSE = 12  # a shorter text may recur by chance


class Repeats:
    """Replaces the text of a failing condition, wherever else it stands, with a pointer to it."""

    def __init__(self, conditions: Iterable[Condition]) -> None:
        self._told_by: dict[str, str] = {}
        for condition in sorted(conditions, key=lambda it: it.type != READY):
            if condition.status == ("True" if condition.type == STALLED else "False"):
                for text in (condition.message, condition.message.partition(": ")[2]):
                    if len(text) >= _SHORTEST_CAUSE and text == self.shortened(
                        text, condition.type
                    ):
                        self._told_by[text] = condition.type

    def shortened(self, message: str, kind: str | None = None) -> str:
        """`kind` is the type of the condition that has the message, if one has."""
        for text, teller in self._told_by.items():
            if teller != kind:
                message = message.replace(text, f"(see {teller})")
        return message
