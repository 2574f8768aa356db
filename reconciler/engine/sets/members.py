"""The little that a set needs to know of a stored Function."""

from dataclasses import dataclass
from typing import NamedTuple, Self

from reconciler.api.function.annotations import SYNC_REQUESTED_AT
from reconciler.api.function.phases import Phase, RevisionStatus
from reconciler.api.function.spec import InvalidSpec, parse_function
from reconciler.api.function.status import Condition, FunctionStatus, parse_status
from reconciler.api.model import Json
from reconciler.api.reasons import READY, RUNNING, STALLED, Reason
from reconciler.api.sets.membership import ADOPT_BY, Membership, read_membership
from reconciler.engine.sets.first_defaults import with_error_limit
from reconciler.engine.sets.member_specs import member_function
from reconciler.engine.sets.policy import SetPolicy

UNSEEN = Condition(
    type=READY, status="Unknown", reason=Reason.PROGRESSING, message="Waiting for the controller"
)


class KeptManifest(NamedTuple):
    digest: str
    manifest: str
    has_first_defaults: bool


@dataclass(frozen=True, kw_only=True, slots=True)
class Member:
    """A Function of the set, or one that has a name which the set wants."""

    name: str
    membership: Membership | None
    """Only if it belongs to this set, or to this preview."""
    other_set: str | None = None
    is_adoptable: bool = False
    is_edited: bool = False
    """It is not what its membership says."""
    has_right_owner: bool = True
    is_leaving: bool = False
    manifests: tuple[KeptManifest, ...] = ()
    """Of its kept revisions."""
    groups: tuple[tuple[str, str], ...] = ()
    """The topic and the consumer group of each of its triggers."""
    is_running: bool = False
    """It runs its membership's manifest, sleeps with it, or is asked to have no replica."""
    is_established: bool = False
    """One of its revisions has passed probation, so it is not new."""
    never_ran: bool = False
    ready: Condition = UNSEEN
    is_stalled: bool = False
    has_failed: bool = False
    """A commit or an edit of it failed, and stays out."""
    is_rolled_back: bool = False
    """A rollback is done: the older revision serves."""
    is_suspended: bool = False
    sync: str | None = None

    @property
    def is_intact(self) -> bool:
        return self.has_right_owner and not self.is_edited

    def runs(self, wanted: Membership) -> bool:
        own = self.membership and (self.membership.manifest, self.membership.commit)
        return self.is_running and own == (wanted.manifest, wanted.commit)

    @classmethod
    def of(cls, stored: Json, policy: SetPolicy) -> Self:
        """Raises NewerFormat."""
        metadata, status = stored["metadata"], parse_status(stored)
        name, annotations = metadata["name"], metadata.get("annotations", {})
        recorded, ours = read_membership(name, annotations), (policy.set_name, policy.preview)
        membership = (
            recorded if recorded and (recorded.set_name, recorded.preview) == ours else None
        )
        wanted = member_function(policy, membership, stored) if membership else stored
        owners = metadata.get("ownerReferences", [])
        is_damaged = recorded is None and any(owner["uid"] == policy.uid for owner in owners)
        is_invited = policy.preview is None and annotations.get(ADOPT_BY) == policy.set_name
        sync = annotations.get(SYNC_REQUESTED_AT)
        is_observed = status.observed_generation == metadata["generation"]
        is_observed &= sync in (None, status.last_handled_sync_at)
        kept = status.history
        return cls(
            name=name,
            membership=membership,
            other_set=recorded.set_name if recorded and not membership else None,
            is_adoptable=is_invited or is_damaged,
            is_edited=membership is not None and _is_edited(stored, wanted, membership),
            has_right_owner=owners == wanted["metadata"].get("ownerReferences", []),
            is_leaving="deletionTimestamp" in metadata,
            manifests=tuple(
                dict.fromkeys(
                    KeptManifest(it.digest, it.manifest, it.has_first_defaults)
                    for it in kept
                    if it.manifest
                )
            ),
            groups=_groups(status, stored["spec"]),
            is_running=is_observed and _is_running(status, stored["spec"], membership),
            is_established=any(map(_has_passed_probation, status.revisions)),
            never_ran=is_observed and not (kept or _is_true(status.condition(RUNNING))),
            ready=(status.condition(READY) if is_observed else None) or UNSEEN,
            is_stalled=is_observed and status.condition(STALLED) is not None,
            has_failed=status.revision("failed") is not None,
            is_rolled_back=is_observed and status.phase == Phase.ROLLED_BACK,
            is_suspended=bool(stored["spec"].get("suspend")),
            sync=sync,
        )


def _groups(status: FunctionStatus, spec: Json) -> tuple[tuple[str, str], ...]:
    return tuple(
        (subscription.topic, trigger["kafka"].get("group") or subscription.group)
        for trigger in spec.get("triggers") or ()
        if (subscription := status.subscriptions.get(trigger["name"]))
    )


def _is_running(status: FunctionStatus, spec: Json, membership: Membership | None) -> bool:
    ready, newest = status.condition(READY), status.revision("trial") or status.revision("stable")
    if not (ready and newest and membership):
        return False
    served = next((kept for kept in status.history if kept.has_files_of(newest)), None)
    if served and served.manifest != membership.manifest:
        return False
    if not served and newest.commit not in (None, membership.commit):
        return False
    if ready.reason != Reason.ROUTE_CONFLICT:
        return _is_true(ready)
    # The Function that it replaces may hold that route, and lets go only when it is pruned.
    return spec.get("replicas") == 0 or (bool(served) and _is_true(status.condition(RUNNING)))


def _has_passed_probation(revision: RevisionStatus) -> bool:
    phase = revision.failed_in if revision.phase == Phase.FAILING else revision.phase
    return phase in (Phase.AWAITING_CALLS, Phase.PROVEN, Phase.STAYED_UP, Phase.UNJUDGED)


def _is_true(condition: Condition | None) -> bool:
    return condition is not None and condition.status == "True"


def _is_edited(stored: Json, wanted: Json, membership: Membership) -> bool:
    if membership.has_first_defaults and not _differ(stored, with_error_limit(wanted)):
        return False
    return _differ(stored, wanted)


def _differ(stored: Json, wanted: Json) -> bool:
    """As models, since the API server adds defaults and drops nulls."""
    try:
        return parse_function(stored).to_json() != parse_function(wanted).to_json()
    except InvalidSpec:
        return True
