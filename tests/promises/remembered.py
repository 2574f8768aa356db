"""What an upgrade must leave as it is in a Function's status, on either platform."""

import json


def remembered(status):
    status = json.loads(json.dumps(status), object_hook=_compared)
    rollout = status["rollout"]
    failed, candidate = rollout.get("failed"), rollout.get("candidate")
    return {
        "history": status["history"],
        **{field: rollout.get(field) for field in ("target", "hold")},
        "candidate": candidate and (candidate["commit"], candidate["bundle"]),
        # The failure moves on to later commits that have the same files.
        "failed": failed and (failed["revision"]["digest"], failed["reason"]),
    }


def _compared(fields):
    """Leave out the manifest, which `gitfn run` does not show and the digest covers."""
    return {name: value for name, value in fields.items() if name != "manifest"}
