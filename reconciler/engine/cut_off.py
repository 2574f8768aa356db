"""The Warning for a replica that was asked to stop, and ended with work unfinished.

It is no verdict: the revision did nothing wrong by taking long.
"""

from reconciler.api.reasons import Reason
from reconciler.engine.platform import Event

WORK_CUT_OFF = 75
"""The exit code of a server that gave up at its drain limit. Its last words have the counts."""

_KILLED = (
    "it did not stop within its grace period and was killed, with any work that it still had; "
    "let it finish sooner and exit on SIGTERM"
)


def cut_off_event(replica: str, code: int, last_words: str, *, was_killed: bool) -> Event | None:
    """None for a replica that stopped by itself and told of no loss."""
    if was_killed or (code == WORK_CUT_OFF and last_words):
        return Event(Reason.WORK_CUT_OFF, f"{replica}: {last_words or _KILLED}", warning=True)
    return None
