"""Which Functions a commit creates, updates and deletes. Every function here is pure."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from reconciler.api.sets.membership import ADOPT_BY, Membership
from reconciler.engine.sets.declarations import Declaration, override_fault
from reconciler.engine.sets.first_defaults import as_admitted
from reconciler.engine.sets.member_specs import spec_of
from reconciler.engine.sets.members import Member
from reconciler.engine.sets.policy import SetPolicy
from reconciler.engine.sets.pruning import Replacements

_MOST_CONFLICTS = 3
# A forced push took away a commit that was yet to be fetched, or .gitmodules was wrong.
_CURED_BY_ANY_COMMIT = ("CommitNotFound", "InvalidSubmodule")
_UNNAMED = "No manifest names it any more"


@dataclass(frozen=True, kw_only=True)
class CommitDeclarations:
    """What all the folders of one commit ask for."""

    declarations: Sequence[Declaration]
    commit: str
    is_empty: bool = False
    """No folder has a manifest."""
    ref: str = ""
    signer: str = ""
    closed: Sequence[str] = ()
    """Links and submodules, behind which a folder may have gone."""


class Refusal(NamedTuple):
    path: str
    name: str | None
    message: str
    """It starts with the file."""


@dataclass
class SetPlan:
    wanted: dict[str, Membership] = field(default_factory=dict)
    """By name, each Function that the set is to have, whether or not anything changes for it."""
    deletions: list[str] = field(default_factory=list)
    waiting: list[str] = field(default_factory=list)
    """The Functions that are deleted once what may replace them runs."""
    refusals: list[Refusal] = field(default_factory=list)
    notes: dict[str, str] = field(default_factory=dict)
    """By name, what to say of a Function even though nothing is wrong with it."""
    is_empty: bool = False
    """The commit has no manifest, and the policy does not allow that."""


def plan_of(
    policy: SetPolicy, commit: CommitDeclarations | None, found: Mapping[str, Member]
) -> SetPlan:
    """`found` has the set's Functions, and any other whose name is claimed.

    Without a commit, as when git fails, Functions keep their manifests and none is deleted.
    """
    plan = SetPlan()
    own = {name: each.membership for name, each in found.items() if each.membership}
    if commit:
        for membership, declared in _admitted(policy, commit.declarations, found, plan.refusals):
            name = membership.name
            plan.wanted[name] = _pinned(membership, commit, found.get(name))
            if declared.membership and membership.manifest != declared.membership.manifest:
                plan.notes[name] = "It keeps the route and variables it had until the next push"
            elif declared.warnings:
                plan.notes[name] = f"Warning: {declared.file}: {'; '.join(declared.warnings)}"
        plan.is_empty = commit.is_empty and not policy.allow_empty
        _prune(policy, commit, own, plan)
        _pass_on_groups(found, plan)
        if policy.preview is None:  # nobody relies on a preview's address
            _await_replacements(own, found, plan)
        _limit(policy, commit, own, plan)
    for name in own.keys() - plan.wanted.keys() - {*plan.deletions}:
        plan.wanted[name] = _under_present_policy(policy, own[name], plan.refusals)
    for name, wanted in plan.wanted.items():
        plan.wanted[name] = _attributed(wanted, own.get(name), policy.overridden_by)
    return plan


def _attributed(wanted: Membership, old: Membership | None, manager: str | None) -> Membership:
    """Names who changed its overrides. A new manager of the same overrides rewrites nothing."""
    if wanted.overrides == (old.overrides if old else ()):
        manager = old.overridden_by if old else None
    return wanted if wanted.overridden_by == manager else wanted.edited(overridden_by=manager)


def _admitted(
    policy: SetPolicy,
    declarations: Sequence[Declaration],
    found: Mapping[str, Member],
    refusals: list[Refusal],
) -> Iterator[tuple[Membership, Declaration]]:
    by_name = defaultdict(list)
    for declared in declarations:
        by_name[declared.name].append(declared)
    for declared in declarations:
        holder = found.get(declared.name or "")
        old = holder.membership if holder else None
        membership = declared.membership and as_admitted(declared.membership, old)
        refusal = None if membership and membership.has_first_defaults else declared.refusal
        cause = refusal or _name_conflict(declared, by_name[declared.name], holder)
        if cause := cause or _ownership_conflict(policy, holder):
            refusals.append(Refusal(declared.path, declared.name, f"{declared.file}: {cause}"))
        elif membership:
            yield membership, declared


def _name_conflict(
    declared: Declaration, all_: Sequence[Declaration], holder: Member | None
) -> str | None:
    """A copied folder does not stop the one that it was copied from."""
    if len(all_) == 1 or (holder and holder.membership and holder.membership.path == declared.path):
        return None
    others = [each.file for each in all_[: _MOST_CONFLICTS + 1] if each is not declared]
    others = others[:_MOST_CONFLICTS]
    return f"the name {declared.name} is also claimed by {', '.join(others)}; rename one of them"


def _ownership_conflict(policy: SetPolicy, holder: Member | None) -> str | None:
    if holder is None or holder.membership or holder.is_adoptable:
        return None
    whose = f"belongs to the set {holder.other_set}" if holder.other_set else "is not the set's"
    remedy = f", or annotate that one with {ADOPT_BY}={policy.set_name}"
    remedy = remedy if policy.preview is None else ""
    return f"a Function {holder.name} exists and {whose}; choose another name{remedy}"


def _pinned(wanted: Membership, commit: CommitDeclarations, member: Member | None) -> Membership:
    """A Function stays on its commit for as long as later ones leave its files alone."""
    pin = commit.commit, commit.ref, commit.signer
    if member and (old := member.membership) and member.ready.reason not in _CURED_BY_ANY_COMMIT:
        pin = (old.commit, old.ref, old.signer) if _code(old) == _code(wanted) else pin
    repository = wanted.repository | {"reference": pin[0]}
    changes = {"repository": repository, "ref": pin[1], "signer": pin[2]}
    # Nearly all are as they were, and copying thousands of models is slow.
    if member and member.membership and vars(member.membership) == vars(wanted) | changes:
        return member.membership
    return wanted.edited(**changes)


def _code(membership: Membership) -> object:
    return membership.repository["url"], membership.path, membership.files, membership.manifest


def _prune(
    policy: SetPolicy, commit: CommitDeclarations, own: Mapping[str, Membership], plan: SetPlan
) -> None:
    """A manifest that is refused counts as present: by its folder, and by its name."""
    refused = {it for each in plan.refusals for it in (each.name, f"{each.path}/")}
    paths = {each.path for each in own.values()}
    unknown = [it.file for it in commit.declarations if it.name is None and it.path not in paths]
    for name in sorted(own.keys() - plan.wanted.keys()):
        path = f"{own[name].path}/"
        if name in refused or path in refused:
            continue
        if plan.is_empty:
            kept = "the commit has no Function at all, and allowEmpty is not set"
        elif not policy.prune:
            kept = "prune is false"
        elif unknown:
            kept = f"it may have moved to {unknown[0]}, which cannot be read"
        elif closed := next((it for it in commit.closed if path.startswith(f"{it}/")), None):
            kept = f"{closed} is a link or a submodule, which a set does not search"
        else:
            plan.deletions.append(name)
            continue
        plan.notes[name] = f"{_UNNAMED}. It is kept, since {kept}"


def _pass_on_groups(found: Mapping[str, Member], plan: SetPlan) -> None:
    """Tell each new Function who read its topics, since it may be that one under a new name."""
    leaving = {topic: group for name in plan.deletions for topic, group in found[name].groups}
    for name, wanted in plan.wanted.items():
        groups: dict[str, str] = {}
        if (member := found.get(name)) and member.membership:
            groups = member.membership.former_groups
        elif leaving:
            topics = (trigger["kafka"]["topic"] for trigger in spec_of(wanted).get("triggers", ()))
            groups = {topic: leaving[topic] for topic in topics if topic in leaving}
        if groups:
            plan.wanted[name] = wanted.edited(former_groups=groups)


def _await_replacements(
    own: Mapping[str, Membership], found: Mapping[str, Member], plan: SetPlan
) -> None:
    refused = {each.path: each.name is not None and each.name not in own for each in plan.refusals}
    replacements = Replacements(plan.wanted, found, refused)
    unnamed, plan.deletions = plan.deletions, []
    for name in unnamed:
        if awaited := replacements.awaited_by(found[name]):
            plan.waiting.append(name)
            plan.notes[name] = f"{_UNNAMED}. It is pruned once {awaited}"
        else:
            plan.deletions.append(name)


def _limit(
    policy: SetPolicy, commit: CommitDeclarations, own: Mapping[str, Membership], plan: SetPlan
) -> None:
    """All newcomers or none: which ones got in would otherwise depend on their names."""
    newcomers, most = plan.wanted.keys() - own.keys(), policy.allowed.max_functions
    # A full set can still rename its Functions, but those that wait must not pile up.
    leaving = len(plan.deletions) + min(len(plan.waiting), most)
    if not newcomers or (count := len(own) - leaving + len(newcomers)) <= most:
        return
    for declared in commit.declarations:
        if declared.name in newcomers:
            del plan.wanted[declared.name]
            cause = (
                f"the set would have {count} Functions, and {policy.allow_list.field}"
                f".maxFunctions is {most}; remove some, or have it raised"
            )
            plan.refusals.append(Refusal(declared.path, declared.name, f"{declared.file}: {cause}"))
    plan.waiting, plan.deletions = sorted(plan.waiting + plan.deletions), []
    for name in plan.waiting:  # they may have been renamed
        plan.notes[name] = f"{_UNNAMED}. It is kept while new ones are refused"


def _under_present_policy(
    policy: SetPolicy, membership: Membership, refusals: list[Refusal]
) -> Membership:
    overrides = policy.overrides_for(membership.name)
    membership = membership.edited(trusted_with=policy.trusted_with)
    if not membership.has_first_defaults:
        membership = membership.edited(submodules=policy.allowed.submodules)
    if overrides == membership.overrides:
        return membership
    changed = membership.edited(overrides=overrides)
    if (fault := override_fault(changed)) is None:
        return changed
    if all(each.name != membership.name for each in refusals):
        refusals.append(Refusal(membership.path, membership.name, f"{membership.path}: {fault}"))
    return membership


def barred_revisions(policy: SetPolicy, wanted: Membership, member: Member) -> dict[str, str]:
    """By digest, why a kept revision may not run again."""
    barred = {}
    for digest, manifest, has_first_defaults in member.manifests:
        allow_list = policy.allow_list
        allow_list = allow_list.with_any_profile() if has_first_defaults else allow_list
        objections = allow_list.objections(json.loads(manifest))
        if cause := next(iter(objections), None) or override_fault(wanted, manifest):
            barred[digest] = cause
    return barred
