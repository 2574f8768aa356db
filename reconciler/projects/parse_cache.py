"""Parses a large file once, though each member of a workspace has it in its source.

A result is found only by the whole content, so nobody gets one for a file that they do not have.
"""

import threading
from collections import OrderedDict
from collections.abc import Callable
from functools import wraps
from typing import TypeVar, TypeVarTuple, cast

MOST_BYTES = 5 << 20
"""Of all the files whose results are kept. The least recently used go first."""
_LEAST_BYTES = 1 << 10

_T = TypeVar("_T")
_Arguments = TypeVarTuple("_Arguments")

_results: OrderedDict[tuple[bytes, object, object], object] = OrderedDict()
_lock = threading.RLock()


def by_content(
    parse: Callable[[bytes, *_Arguments], _T],
) -> Callable[[bytes, *_Arguments], _T]:
    """Cache a pure function of a file's content. Callers share the result: none may change it."""

    @wraps(parse)
    def cached(content: bytes, /, *arguments: *_Arguments) -> _T:
        if not _LEAST_BYTES <= len(content) <= MOST_BYTES:
            return parse(content, *arguments)
        key = content, parse, arguments
        with _lock:  # held while parsing, since a set's Functions all ask at the same moment
            if key not in _results:
                _results[key] = parse(content, *arguments)
                size = sum(len(kept) for kept, _, _ in _results)
                while size > MOST_BYTES:
                    size -= len(_results.popitem(last=False)[0][0])
            _results.move_to_end(key)
            return cast("_T", _results[key])

    return cached
