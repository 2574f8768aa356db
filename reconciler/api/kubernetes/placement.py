"""What decides on which nodes a Function's pods run, as Kubernetes defines it."""

from typing import Annotated, Literal

from pydantic import Field

from reconciler.api.model import Closed, Int32, Int64, StringMap, Text

Weight = Annotated[int, Field(strict=True, ge=1, le=100)]
InclusionPolicy = Literal["Honor", "Ignore"]


class Toleration(Closed):
    key: str | None = None
    operator: Literal["Equal", "Exists"] | None = None
    value: str | None = None
    effect: Literal["", "NoSchedule", "PreferNoSchedule", "NoExecute"] | None = None
    toleration_seconds: Int64 | None = None


class LabelRequirement(Closed):
    key: Text
    operator: Literal["In", "NotIn", "Exists", "DoesNotExist"]
    values: list[str] | None = None


class LabelSelector(Closed):
    match_labels: StringMap | None = None
    match_expressions: list[LabelRequirement] | None = None


class NodeRequirement(Closed):
    key: Text
    operator: Literal["In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"]
    values: list[str] | None = None


class NodeTerm(Closed):
    match_expressions: list[NodeRequirement] | None = None
    match_fields: list[NodeRequirement] | None = None


class NodeTerms(Closed):
    node_selector_terms: list[NodeTerm]


class PreferredNodes(Closed):
    weight: Weight
    preference: NodeTerm


class NodeAffinity(Closed):
    required_during_scheduling_ignored_during_execution: NodeTerms | None = None
    preferred_during_scheduling_ignored_during_execution: list[PreferredNodes] | None = None


class PodTerm(Closed):
    topology_key: Text
    label_selector: LabelSelector | None = None
    namespaces: list[str] | None = None
    namespace_selector: LabelSelector | None = None
    match_label_keys: list[str] | None = None
    mismatch_label_keys: list[str] | None = None


class PreferredPods(Closed):
    weight: Weight
    pod_affinity_term: PodTerm


class PodAffinity(Closed):
    required_during_scheduling_ignored_during_execution: list[PodTerm] | None = None
    preferred_during_scheduling_ignored_during_execution: list[PreferredPods] | None = None


class Affinity(Closed):
    node_affinity: NodeAffinity | None = None
    pod_affinity: PodAffinity | None = None
    pod_anti_affinity: PodAffinity | None = None


class SpreadConstraint(Closed):
    max_skew: Annotated[Int32, Field(ge=1)]
    topology_key: Text
    when_unsatisfiable: Literal["DoNotSchedule", "ScheduleAnyway"]
    label_selector: LabelSelector | None = None
    """Defaults to the Function's pods."""
    match_label_keys: list[str] | None = None
    min_domains: Annotated[Int32, Field(ge=1)] | None = None
    node_affinity_policy: InclusionPolicy | None = None
    node_taints_policy: InclusionPolicy | None = None
