"""What an upgrade must leave as it is in a Function's status, on either platform."""

import json

# The upgrade adds the settings. `gitfn run` does not show the manifest, which the digest covers.
_NOT_COMPARED = ("manifest", "settings", "source")


def remembered(status):
    not_proven = [each["digest"] for each in status["history"] if not _is_proven(each, status)]
    status = json.loads(json.dumps(status), object_hook=_compared)
    rollout = status["rollout"]
    failed, candidate = rollout.get("failed"), rollout.get("candidate")
    return {
        "history": status["history"],
        "not proven": not_proven,
        **{field: rollout.get(field) for field in ("target", "hold")},
        "candidate": candidate and (candidate["commit"], candidate["bundle"]),
        # The failure moves on to later commits that have the same files.
        "failed": failed and (failed["revision"]["digest"], failed["reason"]),
    }


def serving_settings(status):
    """The hash of the settings that the upgrade recorded. No edit may have come of that."""
    assert [each for each in status.get("timeline", ()) if each["kind"] == "Edit"] == []
    # An earlier release can still read it, so the upgrade can be undone.
    assert status["rollout"].get("formatVersion", 1) == 1
    (stable,) = (each for each in status["revisions"] if "stable" in each.get("roles", ()))
    return stable["settings"]


def _is_proven(revision, status):
    if "inUse" not in status["rollout"]:
        return False  # release 0.1 had no probation
    # Time alone moves a revision from one of these lists to the next.
    key = "+".join(revision[field] for field in ("digest", "settings") if field in revision)
    lists = (status["rollout"].get(name, ()) for name in ("unproven", "untried", "stayedUp"))
    return not any(key in each for each in lists)


def _compared(fields):
    return {name: value for name, value in fields.items() if name not in _NOT_COMPARED}
