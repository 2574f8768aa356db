"""Stack traces that begin in the Function's own code, and the line of it that is to blame."""

import gc
import importlib
import opcode
import sys
import traceback
from collections.abc import Iterator, Sequence
from pathlib import Path
from types import AsyncGeneratorType, FrameType
from typing import Any, NamedTuple

# Files and line numbers, the innermost last.
Lines = Sequence[tuple[str, int | None]]

_CALLERS = (f"{Path(__file__).parent}/", importlib.__file__, "<frozen importlib.")


class Place(NamedTuple):
    file: str
    line: int | None

    def __str__(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file


def log_failure(error: BaseException) -> None:
    trace = traceback.TracebackException.from_exception(error, compact=True)
    trace.stack[:] = [frame for frame in trace.stack if not frame.filename.startswith(_CALLERS)]
    # One write, so that the traces of concurrent calls do not interleave.
    sys.stderr.write("".join(trace.format()))


def lines_of(error: BaseException) -> Lines:
    lines = [(frame.f_code.co_filename, n) for frame, n in traceback.walk_tb(error.__traceback__)]
    if isinstance(error, BaseExceptionGroup):
        return [*lines, *lines_of(error.exceptions[0])]
    return lines


def is_from_import_statement(error: BaseException) -> bool:
    """Whether Python raised it for names that stand in a file, and are no computed value."""
    trace, last = error.__traceback__, None
    while trace:
        if not trace.tb_frame.f_code.co_filename.startswith(_CALLERS):
            last = trace
        trace = trace.tb_next
    if last is None or (code := last.tb_frame.f_code).co_filename.startswith("<"):
        return False
    return opcode.opname[code.co_code[last.tb_lasti]] in ("IMPORT_NAME", "IMPORT_FROM")


def awaiting(coroutine: Any) -> Iterator[FrameType]:
    """The frames of a suspended coroutine, the innermost last."""
    while coroutine is not None:
        if frame := getattr(coroutine, "cr_frame", None) or getattr(coroutine, "ag_frame", None):
            yield frame
            coroutine = getattr(coroutine, "cr_await", None) or getattr(coroutine, "ag_await", None)
        else:  # a step of an async generator, which does not say whose it is
            owners = gc.get_referents(coroutine)
            coroutine = next((each for each in owners if type(each) is AsyncGeneratorType), None)


def own_place(lines: Lines, source: Path) -> Place | None:
    """The innermost of the lines that is the Function's own, relative to the source."""
    for filename, line in reversed(lines):
        if Path(filename).is_relative_to(source):
            file = Path(filename).relative_to(source)
            if not any(part.startswith(".") for part in file.parts):  # libraries, as in .local
                return Place(str(file), line)
    return None
