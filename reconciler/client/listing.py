"""Functions by name and label: as they are, and as they change."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from reconciler.api.model import Json
from reconciler.client.errors import ClientError
from reconciler.client.site import Site
from reconciler.client.stored_function import StoredFunction
from reconciler.cluster.kinds import FUNCTION


@dataclass(frozen=True)
class Listing:
    site: Site
    names: Sequence[str] = ()
    selector: str | None = None
    everywhere: bool = False

    def now(self) -> list[StoredFunction]:
        if self.names and not (self.everywhere or self.selector):
            return list(map(self.site.function, self.names))
        query = {"labelSelector": self.selector}
        found = self._named(self.site.find(FUNCTION, query, everywhere=self.everywhere))
        if self.names and not found:
            raise ClientError(f"There is no such Function: {', '.join(self.names)}.")
        return found

    def changes(self) -> Iterator[tuple[str, StoredFunction]]:
        """ADDED, MODIFIED or DELETED. It starts with all."""
        before: dict[str, Json] = {}
        query = {"labelSelector": self.selector}
        for state in self.site.states(FUNCTION, query, everywhere=self.everywhere):
            gone = [body for uid, body in before.items() if uid not in state]
            yield from (("DELETED", each) for each in self._named(gone))
            changed = [
                body
                for uid, body in state.items()
                if body is not before.get(uid) and body != before.get(uid)
            ]
            for each in self._named(changed):
                yield "MODIFIED" if each.uid in before else "ADDED", each
            before = dict(state)

    def _named(self, bodies: list[Json]) -> list[StoredFunction]:
        functions = map(StoredFunction, bodies)
        return [each for each in functions if not self.names or each.name in self.names]
