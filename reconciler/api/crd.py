"""The CRDs, generated from the models. `python -m reconciler.api.crd DIR` writes their files."""

import sys
from collections.abc import Iterator
from copy import deepcopy
from pathlib import Path

import yaml

from reconciler.api import environment
from reconciler.api.function import spec as function
from reconciler.api.function.status import FunctionStatus
from reconciler.api.model import Json, Model, keyed_by
from reconciler.api.schema import structural
from reconciler.api.sets import spec as function_set
from reconciler.api.sets.status import FunctionSetStatus
from reconciler.api.validation import FieldPath, dotted

__all__ = ["chart_files", "environment_crd", "function_crd", "function_set_crd", "outdated"]

_HEADER = "# Generated from the models by `python -m reconciler.api.crd DIR`. Do not edit.\n"
_MOST_NAMED = 5


def function_crd() -> Json:
    schema = _root_schema(function.Function)
    status = schema["properties"]["status"] = deepcopy(structural(FunctionStatus))
    # Without it, kstatus takes a Function that no controller has seen yet for a healthy one.
    status["default"] = {"observedGeneration": -1}
    status["properties"]["conditions"] |= keyed_by("type")
    # Tracking an owner for each of its fields would cost the API server a fifth of each write.
    status["properties"]["rollout"]["x-kubernetes-map-type"] = "atomic"
    return _definition(
        function.API_VERSION,
        scope="Namespaced",
        names={**_names("Function"), "shortNames": ["fn", "fns"], "categories": ["all"]},
        version={
            "subresources": {
                "status": {},
                "scale": {
                    "specReplicasPath": ".spec.replicas",
                    "statusReplicasPath": ".status.replicas",
                    "labelSelectorPath": ".status.podSelector",
                },
            },
            # Kyma's first four columns keep their places, for scripts that count them.
            "additionalPrinterColumns": [
                _column("Configured", _condition("ConfigurationReady", "status")),
                _column("Running", _condition("Running", "status")),
                _column("Runtime", ".spec.runtime"),
                _column("Version", ".metadata.generation", "integer"),
                _column("Ready", _condition("Ready", "status")),
                _column("Reference", ".spec.source.gitRepository.reference"),
                _column("Commit", ".status.gitRepository.commit"),
                _column("Proven", _condition("Proven", "status")),
                _column("Age", ".metadata.creationTimestamp", "date"),
                _column("Reason", _condition("Ready", "reason")) | {"priority": 1},
                _column("Message", _condition("Ready", "message")) | {"priority": 1},
                _column("URL", ".status.url") | {"priority": 1},
                _column("Phase", ".status.phase"),  # last, so that no earlier column moves
            ],
            "schema": {"openAPIV3Schema": schema},
        },
    )


def function_set_crd() -> Json:
    schema = _root_schema(function_set.FunctionSet)
    status = schema["properties"]["status"] = deepcopy(structural(FunctionSetStatus))
    status["default"] = {"observedGeneration": -1}
    status["properties"]["conditions"] |= keyed_by("type")
    return _definition(
        function_set.API_VERSION,
        scope="Namespaced",
        names={**_names("FunctionSet"), "shortNames": ["fnset", "fnsets"], "categories": ["all"]},
        version={
            "subresources": {"status": {}},
            "additionalPrinterColumns": [
                _column("Ready", _condition("Ready", "status")),
                _column("Reference", ".spec.gitRepository.reference"),
                _column("Commit", ".status.commit"),
                _column("Age", ".metadata.creationTimestamp", "date"),
                _column("Reason", _condition("Ready", "reason")) | {"priority": 1},
                _column("Message", _condition("Ready", "message")) | {"priority": 1},
            ],
            "schema": {"openAPIV3Schema": schema},
        },
    )


def environment_crd() -> Json:
    schema = _root_schema(environment.Environment)
    schema["x-kubernetes-validations"] = [environment.NOT_BUILT_IN.to_json()]
    return _definition(
        environment.API_VERSION,
        scope="Cluster",
        names=_names("Environment"),
        version={
            "additionalPrinterColumns": [
                _column("Image", ".spec.image"),
                _column("Builder", ".spec.builder.image"),
                _column("Age", ".metadata.creationTimestamp", "date"),
            ],
            "schema": {"openAPIV3Schema": schema},
        },
    )


def _root_schema(model: type[Model]) -> Json:
    schema = deepcopy(structural(model))
    # The API server has its own rules for these.
    schema["properties"] |= {
        "apiVersion": {"type": "string"},
        "kind": {"type": "string"},
        "metadata": {"type": "object"},
    }
    return schema | {"required": ["spec"]}


def _names(kind: str) -> Json:
    singular = kind.lower()
    return {"kind": kind, "listKind": f"{kind}List", "singular": singular, "plural": f"{singular}s"}


def _column(name: str, path: str, kind: str = "string") -> Json:
    return {"name": name, "type": kind, "jsonPath": path}


def _condition(name: str, field: str) -> str:
    return f'.status.conditions[?(@.type=="{name}")].{field}'


def _definition(api_version: str, *, scope: str, names: Json, version: Json) -> Json:
    group, version_name = api_version.split("/")
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {
            "name": f"{names['plural']}.{group}",
            # Deleting a CRD deletes its objects, and with them whatever they serve.
            "annotations": {
                "helm.sh/resource-policy": "keep",
                "argocd.argoproj.io/sync-options": "Delete=false,Prune=false",
            },
        },
        "spec": {
            "group": group,
            "scope": scope,
            "names": names,
            "versions": [{"name": version_name, "served": True, "storage": True, **version}],
        },
    }


def outdated(installed: Json) -> str | None:
    """What the installed Function CRD lacks, or None if it stores all that this release writes."""
    (wanted,) = function_crd()["spec"]["versions"]
    served = {v["name"]: v for v in installed["spec"]["versions"] if v.get("served")}
    if wanted["name"] not in served:
        return f"the version {wanted['name']}"
    found = served[wanted["name"]]
    missing = [
        f"the {name} subresource"
        for name in wanted["subresources"]
        if name not in found.get("subresources", {})
    ]
    schemas = wanted["schema"]["openAPIV3Schema"], found["schema"]["openAPIV3Schema"]
    missing += [dotted(path) for path in _missing_fields(*schemas)]
    if len(missing) > _MOST_NAMED:
        return f"{', '.join(missing[:_MOST_NAMED])} and {len(missing) - _MOST_NAMED} more"
    return ", ".join(missing) or None


def _missing_fields(wanted: Json, found: Json, path: FieldPath = ()) -> Iterator[FieldPath]:
    if "items" in wanted and "items" in found:
        yield from _missing_fields(wanted["items"], found["items"], path)
    for name, field in wanted.get("properties", {}).items():
        if name in found.get("properties", {}):
            yield from _missing_fields(field, found["properties"][name], (*path, name))
        elif not found.get("x-kubernetes-preserve-unknown-fields"):
            yield (*path, name)


def chart_files() -> dict[str, str]:
    """The text of each CRD's file, by file name."""
    return {
        f"{crd['spec']['names']['plural']}.yaml": _HEADER + yaml.safe_dump(crd, width=100)
        for crd in (function_crd(), function_set_crd(), environment_crd())
    }


def main(arguments: list[str]) -> None:
    if len(arguments) != 1 or arguments[0].startswith("-"):
        raise SystemExit("usage: python -m reconciler.api.crd DIR")
    folder = Path(arguments[0])
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in chart_files().items():
        (folder / name).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1:])
