"""Keeps each prefix of a bucket to one installation, since two would delete each other's files.

The mark is an empty object that has the installation's ID in its name, so any listing shows it.
"""

import io
from collections.abc import Callable, Mapping

from reconciler.store.bucket import Bucket, BucketError, Listed
from reconciler.store.disk import FORMAT
from reconciler.store.items import Owner, parse_path

_MARK = f"{FORMAT}/installation."


class Claim:
    def __init__(self, installation: Callable[[], str], is_ours: Callable[[Owner], bool]) -> None:
        """`is_ours` says whether this installation serves a Function with that UID."""
        self._installation = installation
        self._is_ours = is_ours
        self._has_held = False

    def check(self, listing: Mapping[str, Listed]) -> None:
        """Raises BucketError if the prefix is another installation's."""
        if holders := _holders(listing):
            self._has_held = holders[0] == self._installation()
            if not self._has_held:
                raise _taken_by(holders[0])
            return
        # Release 0.2 left no mark, and a bucket's rules may expire one.
        paths = (parse_path(name.removeprefix(f"{FORMAT}/")) for name in listing)
        owners = {slot.owner for slot, _ in filter(None, paths)}
        if owners and not (self._has_held or any(map(self._is_ours, owners))):
            raise BucketError(
                "the bucket's prefix holds only files of Functions that this installation does not "
                "have; choose another store.s3.prefix, or empty this one if nothing else uses it"
            )

    def mark(self, bucket: Bucket, listing: Mapping[str, Listed]) -> None:
        """Mark a prefix that has passed `check`, unless it is marked. Raises BucketError."""
        if _holders(listing):
            return
        ours = self._installation()
        bucket.write(_MARK + ours, io.BytesIO())
        # Of two that mark it at once, at least one sees the other. Not every vendor has If-Match.
        if others := [each for each in _holders(bucket.listing(FORMAT)) if each != ours]:
            bucket.delete(_MARK + ours)
            raise _taken_by(others[0])
        self._has_held = True


def _holders(listing: Mapping[str, Listed]) -> list[str]:
    """The IDs in the marks, oldest first."""
    marks = sorted((it.written_at, name) for name, it in listing.items() if name.startswith(_MARK))
    return [name.removeprefix(_MARK) for _, name in marks]


def _taken_by(holder: str) -> BucketError:
    return BucketError(
        f"the bucket's prefix belongs to the installation {holder}; choose another "
        f"store.s3.prefix, or if that installation is gone, set installationId to {holder}"
    )
