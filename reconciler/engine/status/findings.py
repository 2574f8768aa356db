"""What the serving revision turned out to be, from its files and from what its build said."""

from reconciler.engine.status.outcome import Outcome
from reconciler.projects.builds import builder_of
from reconciler.projects.install_notes import Findings, findings_of


def serving_findings(outcome: Outcome) -> Findings:
    before, workload = outcome.inputs.before, outcome.decision.workload
    known, stable = Findings(before.application, before.build), outcome.decision.desired.stable
    if not (stable and outcome.target_serves) or workload.outdated:
        return known
    spec, revision, language = stable.function.spec, stable.revision, outcome.inputs.language
    ready = next((each for each in workload.current if each.is_ready), None)
    if ready is None and builder_of(spec, revision, language):
        return known  # only a replica can tell, and there is none while it sleeps
    return findings_of(spec, revision, language, ready.build_outcome if ready else ())
