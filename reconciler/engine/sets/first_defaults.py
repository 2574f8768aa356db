"""What a member keeps of release 0.2's rules, until a commit changes its folder."""

import json

from reconciler.api.model import Json
from reconciler.api.sets.membership import Membership
from reconciler.api.sets.preview_limits import PUBLISHER


def as_admitted(wanted: Membership, old: Membership | None) -> Membership:
    """`wanted`, under the rules that admitted `old` if the folder is still the same."""
    if not (old and old.has_first_defaults and _folder(old) == _folder(wanted)):
        return wanted
    return wanted.edited(manifest=old.manifest, submodules=(), defaults_version=None)


def with_error_limit(function: Json) -> Json:
    """A member as release 0.2 stored it. The limit that it added is nobody's edit."""
    spec = function["spec"]
    rollout = {"maxErrorPercent": 50} | spec.get("rollout", {})
    return function | {"spec": spec | {"rollout": rollout}}


def _folder(membership: Membership) -> object:
    manifest = json.loads(membership.manifest)
    if membership.preview is not None:  # its copy is made by other rules now
        variables = [each for each in manifest.get("env", ()) if each["name"] != PUBLISHER]
        manifest |= {"routes": None, "env": variables}
    return membership.repository["url"], membership.path, membership.files, manifest
