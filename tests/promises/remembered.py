"""What an upgrade must leave as it is in a Function's status, on either platform."""

import json


def remembered(status):
    status = json.loads(json.dumps(status), object_hook=_as_shown)
    rollout = status["rollout"]
    failed, candidate = rollout.get("failed"), rollout.get("candidate")
    return {
        "history": status["history"],
        **{field: rollout.get(field) for field in ("target", "hold")},
        "candidate": candidate and (candidate["commit"], candidate["bundle"]),
        # The failure moves on to later commits that have the same files.
        "failed": failed and (failed["revision"]["digest"], failed["reason"]),
    }


def _as_shown(fields):
    """`gitfn run` shows no revision's manifest. The revision's digest covers it."""
    return {name: value for name, value in fields.items() if name != "manifest"}
