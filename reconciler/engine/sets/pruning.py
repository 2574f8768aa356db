"""Whether a Function that no manifest names may be deleted yet. Every function here is pure.

Nothing says which Function replaces which, so any new one may be the replacement. No record is
kept of the wait: it follows from the Functions' status, and so outlasts a restart.
"""

from collections.abc import Mapping
from functools import cached_property

from reconciler.api.sets.membership import Membership
from reconciler.engine.sets.member_specs import routes_of
from reconciler.engine.sets.members import Member


class Replacements:
    """What a set is to have, and may not run yet."""

    def __init__(
        self,
        wanted: Mapping[str, Membership],
        found: Mapping[str, Member],
        refused: Mapping[str, bool],
    ) -> None:
        """`refused` has the folder of each refused manifest, and whether its name is a new one."""
        self._wanted = wanted
        self._found = found
        self._refused = refused

    def awaited_by(self, leaver: Member) -> str | None:
        """What must happen before it is pruned, or None if it may go now."""
        if leaver.never_ran or leaver.membership is None:
            return None
        addresses = _addresses(leaver.membership)
        for path, is_new in self._refused.items():
            if is_new or addresses:
                return f"the manifest in {path}, which may replace it, is applied"
        heirs = (name for name, _, wants in self._not_running if addresses & wants)
        if addresses and (heir := next(heirs, None)):
            return f"{heir}, which takes over its route, runs"
        newcomer = next((name for name, is_new, _ in self._not_running if is_new), None)
        return newcomer and f"{newcomer}, which may replace it, runs"

    @cached_property
    def _not_running(self) -> list[tuple[str, bool, set[tuple[str, str]]]]:
        """The name of each, whether it is new, and the addresses that it asks for."""
        members = ((name, it, self._found.get(name)) for name, it in sorted(self._wanted.items()))
        return [
            (name, not (member and member.is_established), _addresses(wanted))
            for name, wanted, member in members
            if not (member and member.runs(wanted))
        ]


def _addresses(membership: Membership) -> set[tuple[str, str]]:
    """Those that another Function can take over. The default host holds the Function's name."""
    return {(it.host, it.prefix.lower()) for it in routes_of(membership) if it.host}
