"""The PodDisruptionBudget of a Function with two or more replicas."""

from collections.abc import Mapping

from reconciler.api.function.spec import Function
from reconciler.api.labels import child_metadata, selector
from reconciler.api.model import Json


def disruption_budget(function: Function, live: Json | None) -> Json:
    name = f"{function.metadata.name}-gitfn"
    return {
        "metadata": live["metadata"] if live else child_metadata(function, name, {}),
        "spec": {
            "selector": {"matchLabels": selector(function)},
            "maxUnavailable": "25%",  # rounded up, so one pod may always leave
            "unhealthyPodEvictionPolicy": "AlwaysAllow",
        },
    }


def selects(label_selector: Json, labels: Mapping[str, str]) -> bool:
    return label_selector.get("matchLabels", {}).items() <= labels.items() and all(
        _meets(requirement, labels) for requirement in label_selector.get("matchExpressions", ())
    )


def _meets(requirement: Json, labels: Mapping[str, str]) -> bool:
    key, operator = requirement["key"], requirement["operator"]
    if operator in ("In", "NotIn"):
        return (labels.get(key) in requirement["values"]) is (operator == "In")
    return (key in labels) is (operator == "Exists")
