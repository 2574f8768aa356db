"""Where the messages go that are given up."""

from typing import Protocol

from structlog.typing import FilteringBoundLogger

from reconciler.triggers.cloud_event import Headers

_SHOWN_BYTES = 1024


class DeadLetters(Protocol):
    async def write(self, key: bytes | None, value: bytes | None, headers: Headers) -> str:
        """Returns where the message is now. Raises Problem."""

    async def close(self) -> None: ...


class LoggedDeadLetters:
    """For `gitfn run`. In the topic, a cluster would work them off as if they were its own."""

    def __init__(self, log: FilteringBoundLogger) -> None:
        self._log = log

    async def write(self, key: bytes | None, value: bytes | None, headers: Headers) -> str:
        shown = {"key": key, "value": value, "reply": dict(headers)["gitfn-reply"]}
        texts = {name: repr(it[:_SHOWN_BYTES]) for name, it in shown.items() if it is not None}
        self._log.warning("dead letter", **texts)
        return "this log, since only a cluster writes to deadLetterTopic"

    async def close(self) -> None:
        return
