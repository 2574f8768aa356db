"""The one line that tells the platform why the server gave up.

It is published, in status and on the git host, so it never holds the text of a handler's error.
"""

import contextlib
import os
import sys
from pathlib import Path
from typing import NoReturn

from .output import release_unfinished_lines

HANDLER_DID_NOT_LOAD = 65
STUCK = 70
WORK_CUT_OFF = 75
CANNOT_START = 78

_DEFAULT_LOG = Path("/dev/termination-log")
_LONGEST_LINE = 1000  # characters; Kubernetes keeps 4096 bytes


def give_up(code: int, message: str) -> NoReturn:
    _leave_word(message)
    os._exit(code)  # threads that the handler started must not keep the process alive


def tell_of_loss(unanswered: int, answered: int, timeout: float) -> int:
    """Leaves a line if the drain has cut off any calls. Returns the code to exit with."""
    if not (unanswered or answered):
        return 0
    _leave_word(
        f"work was cut off {timeout:g} s into the drain (calls with no answer yet: {unanswered}, "
        f"calls that went on after answering: {answered}); shorten the work, or raise FUNC_TIMEOUT"
    )
    return WORK_CUT_OFF


def _leave_word(message: str) -> None:
    line = " ".join(message.split())[:_LONGEST_LINE]
    chosen = os.environ.get("FUNC_TERMINATION_LOG")
    with contextlib.suppress(OSError):
        if chosen or _DEFAULT_LOG.exists():
            Path(chosen or _DEFAULT_LOG).write_text(f"{line}\n", "utf-8", "replace")
    release_unfinished_lines(0)
    sys.stdout.flush()
    sys.stderr.write(f"{line}\n")
    sys.stderr.flush()
