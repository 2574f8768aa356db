"""Builds a stored Function from a few words, for tests of what is made of its status."""

from reconciler.client.stored_function import StoredFunction

WELL = {
    "Ready": "True Serving",
    "Running": "True DeploymentReady",
    "Proven": "True ProbationPassed",
}
STARTING = {"Ready": "Unknown Progressing", "Running": "Unknown DeploymentWaiting"}
EDIT = {
    "settings": "edited",
    "change": "settings",
    "edit": {"fields": ["env.PRICE"], "manager": "kubectl-edit"},
}


def revision(letter, roles="", phase="Proven", **fields):
    """Its commit is the letter 40 times, and its digest the letter."""
    name = {"commit": letter * 40, "digest": letter, "settings": "first"}
    return name | {"roles": roles.split(), "phase": phase, **fields}


def failed(letter, roles="", reason="CallsFailing", during="Probation", **fields):
    return revision(letter, f"failed {roles}", "Failed", reason=reason, failedIn=during, **fields)


def failing(reason, message="it broke"):
    """The conditions of a failure that lasts."""
    words = f"{reason} {message}"
    return {"Ready": f"False {words}", "Proven": f"False {words}", "Stalled": f"True {words}"}


def stored(*revisions, phase=None, tip=None, spec=(), status=(), annotations=(), **conditions):
    """The revisions come newest first. A condition is "STATUS REASON [MESSAGE]", or None."""

    def commit_of(role):
        return next((each["commit"] for each in revisions if role in each["roles"]), None)

    fields = ("type", "status", "reason", "message")
    has_served = [
        {"origin": "o"} | {key: each[key] for key in ("commit", "digest", "settings")}
        for each in revisions
        if each["phase"] not in ("Pending", "Testing", "Starting", "Failed")
    ]
    latest = tip * 40 if tip else commit_of("latest") or commit_of("stable")
    status = {
        "observedGeneration": 1,
        "conditions": [
            dict(zip(fields, (kind, *words.split(" ", 2)), strict=False))
            for kind, words in (WELL | conditions).items()
            if words
        ],
        "phase": phase or revisions[0]["phase"],
        "revisions": revisions,
        "history": has_served,
        "gitRepository": {"url": "u", "commit": commit_of("serving"), "latestCommit": latest},
        **dict(status),
    }
    metadata = {"name": "orders", "namespace": "shop", "uid": "1", "generation": 1}
    metadata |= {"annotations": dict(annotations), "creationTimestamp": "2026-01-01T00:00:00Z"}
    spec = {"source": {"gitRepository": {"url": "u", "reference": "main"}}, **dict(spec)}
    body = {"kind": "Function", "metadata": metadata, "spec": spec, "status": status}
    return StoredFunction(body)


# Commit b has failed its calls, and commit a served before it.
def rolling_back(**more):
    return stored(
        failed("b", "latest serving", subject="Add a column"),
        revision("a", "stable"),
        phase="RollingBack",
        **failing("CallsFailing") | {"Running": STARTING["Running"]} | more,
    )


def rollback_failed(**more):
    return stored(
        failed("b", "latest serving"),
        revision("a", "stable"),
        phase="RollbackFailed",
        **failing("RollbackFailed", "a does not start") | {"Running": STARTING["Running"]} | more,
    )


def rolled_back(**more):
    revisions = failed("b", "latest"), revision("a", "stable serving")
    return stored(*revisions, phase="RolledBack", **failing("CallsFailing") | more)


# An edit was made while commit a served.
def edit_in_test(**more):
    revisions = revision("a", "trial", "Testing", **EDIT), revision("a", "stable serving previous")
    return stored(*revisions, **{"Ready": "Unknown Progressing"} | more)


def edit_on_probation(**more):
    revisions = revision("a", "stable serving", "Probation", **EDIT), revision("a", "previous")
    return stored(*revisions, **{"Proven": "Unknown OnProbation"} | more)


def edit_rolled_back(**more):
    revisions = failed("a", **EDIT), revision("a", "latest stable serving")
    return stored(*revisions, phase="RolledBack", **failing("CallsFailing") | more)
