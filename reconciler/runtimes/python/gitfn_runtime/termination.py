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
CANNOT_START = 78

_DEFAULT_LOG = Path("/dev/termination-log")
_LONGEST_LINE = 1000  # characters; Kubernetes keeps 4096 bytes


def give_up(code: int, message: str) -> NoReturn:
    line = " ".join(message.split())[:_LONGEST_LINE]
    chosen = os.environ.get("FUNC_TERMINATION_LOG")
    with contextlib.suppress(OSError):
        if chosen or _DEFAULT_LOG.exists():
            Path(chosen or _DEFAULT_LOG).write_text(f"{line}\n", "utf-8", "replace")
    release_unfinished_lines(0)
    sys.stdout.flush()
    sys.stderr.write(f"{line}\n")
    sys.stderr.flush()
    os._exit(code)  # threads that the handler started must not keep the process alive
