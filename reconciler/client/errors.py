"""The one error that commands show. It imports nothing, so that `--help` stays quick."""


class ClientError(Exception):
    """What was asked cannot be done. The message says why, and what to do."""

    def __init__(self, message: str, status: int | None = None) -> None:
        """`status` is that of the site's refusal, or 0 if the site could not be reached."""
        super().__init__(message)
        self.status = status
