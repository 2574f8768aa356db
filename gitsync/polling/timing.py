"""How long to wait."""

import random

from gitsync.errors import GitError

LOOK_AGAIN_SECONDS = 30.0
"""How long git may take to show a commit that a webhook announced."""
DEBOUNCE_SECONDS = 1.0
"""The pause after a woken poll that found nothing, in which further deliveries gather."""
_REFUSED_SECONDS = 60.0
_GOLDEN_RATIO = 0.6180339887498949


def next_slot(now: float, interval: float, number: int) -> float:
    """Multiples of the golden ratio spread any number of repositories evenly over an interval."""
    phase = number * _GOLDEN_RATIO % 1 * interval
    # A timer may fire a little early, and must not be given the same slot again.
    margin = min(interval / 10, 0.05)
    return now + margin + (phase - now - margin) % interval


def back_off(error: GitError, failures: int, interval: float, longest: float) -> float:
    """Doubles from a second. What only a user can mend ends up no more often than `interval`."""
    is_limited = error.reason == "RateLimited"
    if is_limited or not error.transient:
        longest = max(longest, interval)
    first = interval if is_limited and error.retry_after is None else 1.0
    wait = min(first * 2.0 ** min(failures - 1, 30), longest) * random.uniform(0.75, 1)  # noqa: S311
    return max(wait, (error.retry_after or 0) * random.uniform(1, 1.1))  # noqa: S311


def after_refusals(refusals: int, interval: float, longest: float) -> float:
    """For credentials that a host refuses again and again. It may ban our address for that."""
    if refusals < 2:
        return 0.0
    wait = min(_REFUSED_SECONDS * 2.0 ** min(refusals - 2, 30), max(longest, interval))
    return max(wait * random.uniform(0.75, 1), _REFUSED_SECONDS)  # noqa: S311


def look_again(waited: float) -> float:
    return max(DEBOUNCE_SECONDS, waited / 3)
