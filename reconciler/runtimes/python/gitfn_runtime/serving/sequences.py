"""Keeps apart the calls that carry the same `Gitfn-Sequence`, such as those of one schedule."""

from .asgi import Message, Send
from .call import Call

SEQUENCE_HEADER = b"gitfn-sequence"


class Sequences:
    """A call holds its key until the handler has finished its reply, or else has ended."""

    def __init__(self) -> None:
        self._holders: dict[bytes, Call] = {}

    def is_held(self, key: bytes) -> bool:
        return key in self._holders

    def hold(self, key: bytes, call: Call) -> Send:
        """Returns what the application is to send with."""
        self._holders[key] = call

        async def send(message: Message) -> None:
            is_last = message["type"] == "http.response.body" and not message.get("more_body")
            if is_last and not call.is_cut_off:
                self.release(key, call)  # background tasks must not hold up the next message
            await call.send(message)

        return send

    def release(self, key: bytes, call: Call) -> None:
        if self._holders.get(key) is call:
            del self._holders[key]
