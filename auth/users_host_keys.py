"""The SSH host keys that a command on the user's own machine believes."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from auth.text import decode_text

KNOWN_HOSTS = "~/.ssh/known_hosts"


@dataclass(frozen=True)
class UsersHostKeys:
    """A `HostKeyStore` that only reads: the user's known_hosts, and the keys in `learned`."""

    learned: Path | None = None
    """Where `gitfn run` kept first keys up to release 0.2, in one file for each namespace."""

    def load(self, scope: str) -> str:
        texts = []
        for path in self._files(scope):
            with suppress(OSError, RuntimeError):  # no such file, or no home folder
                texts.append(decode_text(path.expanduser().read_bytes(), "replace"))
        return "\n".join(texts)

    def learn(self, scope: str, line: str) -> None:
        raise PermissionError(f"gitfn never writes to {KNOWN_HOSTS}")

    def location(self, scope: str) -> str:
        return " or ".join(map(str, self._files(scope)))

    def _files(self, scope: str) -> list[Path]:
        learned = self.learned and self.learned / scope
        return [*([learned] if learned and learned.exists() else []), Path(KNOWN_HOSTS)]
