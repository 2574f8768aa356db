"""One document as somebody saved it, to the object that they meant."""

from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import AfterValidator

from reconciler.api import environment
from reconciler.api.function import spec as function
from reconciler.api.kubernetes.key_values import ConfigMap, Secret
from reconciler.api.kubernetes.names import (
    LAST_APPLIED,
    DnsLabel,
    ObjectName,
    check_annotations,
    check_labels,
)
from reconciler.api.manifests.documents import Unquoted
from reconciler.api.model import Closed, Json, Model, StringMap
from reconciler.api.schema import child, structural
from reconciler.api.sets import spec as function_set
from reconciler.api.validation import FieldPath, InvalidSpec, dotted, nearest, validate

_KINDS: dict[str, tuple[str, type[Model]]] = {
    "Function": (function.API_VERSION, function.Function),
    "FunctionSet": (function_set.API_VERSION, function_set.FunctionSet),
    "Environment": (environment.API_VERSION, environment.Environment),
    "Secret": ("v1", Secret),
    "ConfigMap": ("v1", ConfigMap),
}
_SHORT_FORMS = (f"{function.GROUP}/v2alpha1", f"{function.GROUP}/v2alpha2")
_SET_BY_THE_SERVER = {
    "creationTimestamp",
    "deletionGracePeriodSeconds",
    "deletionTimestamp",
    "generation",
    "managedFields",
    "resourceVersion",
    "selfLink",
    "uid",
}


class _WrittenMetadata(Closed):
    name: ObjectName
    generate_name: str | None = None
    namespace: DnsLabel | None = None
    labels: Annotated[StringMap, AfterValidator(check_labels)] | None = None
    annotations: Annotated[StringMap, AfterValidator(check_annotations)] | None = None
    finalizers: list[str] | None = None
    owner_references: list[Json] | None = None


class _Envelope(Model):
    metadata: _WrittenMetadata


def known_kind(body: Json) -> str | None:
    """The kind of a normalised object, if it is one that gitfn reads."""
    kind: str = body["kind"]
    return kind if kind in _KINDS and _KINDS[kind][0] == body["apiVersion"] else None


def came_from_cluster(content: Json) -> bool:
    """Whether a document bears a mark that only a server or kubectl leaves, such as a uid."""
    metadata = content.get("metadata")
    if not isinstance(metadata, dict):
        return False
    annotations = metadata.get("annotations")
    was_applied = isinstance(annotations, dict) and LAST_APPLIED in annotations
    return was_applied or any([content.get("status"), *map(metadata.get, _SET_BY_THE_SERVER)])


def unwrap_lists(content: Any) -> Iterator[Any]:
    """The objects in a document: itself, or the items of a List or a JSON array."""
    if isinstance(content, list):
        for item in content:
            yield from unwrap_lists(item)
    elif isinstance(content, dict) and _is_list(content):
        # The items of a SecretList, straight from the API, do not say what they are.
        kind = content["kind"].removesuffix("List")
        inherited = {"apiVersion": content.get("apiVersion"), "kind": kind} if kind else {}
        for item in unwrap_lists(content["items"]):
            yield inherited | item if isinstance(item, dict) else item
    elif content is not None:
        yield content


def _is_list(content: Json) -> bool:
    kind = content.get("kind")
    return isinstance(kind, str) and kind.endswith("List") and "items" in content


def normalise(content: Any) -> tuple[Json, list[str]]:
    """Returns the object and warnings about it. Raises InvalidSpec."""
    if not isinstance(content, dict):
        raise InvalidSpec("not a manifest: expected fields such as apiVersion, kind and spec")
    if content.get("kind") == "Function" and content.get("apiVersion") in _SHORT_FORMS:
        content = _from_short_form(content)
    _check_type(content)
    content = _without_server_fields(content)
    kind = known_kind(content)
    if not kind:
        return _resolve(content, structural(_Envelope), (), []), []

    model = _KINDS[kind][1]
    unquoted: list[FieldPath] = []
    body = _resolve(content, structural(model), (), unquoted)
    if isinstance(body.get("metadata"), dict):
        validate(_Envelope, body)
    parsed = validate(model, body)
    if isinstance(parsed, Secret | ConfigMap):
        body = parsed.to_json() | {"metadata": body["metadata"]}
    warnings = [
        f"{dotted(path)}: read as text, exactly as typed; put it in quotes, "
        "or kubectl will take it for a number or a boolean"
        for path in unquoted
    ]
    return body, warnings


def _check_type(content: Json) -> None:
    """Other kinds may be mixed in, but a near miss of one of ours must not pass for one."""
    for field in ("apiVersion", "kind"):
        if not isinstance(content.get(field), str):
            if field not in content and (typo := nearest(field, content, cutoff=0.75)):
                raise InvalidSpec(f"{dotted([typo])}: unknown field; did you mean {field!r}?")
            raise InvalidSpec(f"{field}: is required, at the start of a line")
    api_version, kind = content["apiVersion"], content["kind"]
    meant = nearest(kind, _KINDS, cutoff=0.75)
    if not meant or known_kind(content):
        return
    wanted = _KINDS[meant][0]
    if kind != meant and api_version in (wanted, *_SHORT_FORMS):
        raise InvalidSpec(f"kind: unknown in {api_version}; did you mean {meant!r}?")
    group, wanted_group = api_version.rpartition("/")[0], wanted.rpartition("/")[0]
    if kind.lower() == meant.lower() and (not group or nearest(group, [wanted_group], cutoff=0.75)):
        raise InvalidSpec(f"apiVersion: must be {wanted!r} for a {meant}")


def _from_short_form(content: Json) -> Json:
    converted = content | {"apiVersion": function.API_VERSION}
    if not isinstance(content.get("spec"), dict):
        return converted
    spec = converted["spec"] = dict(content["spec"])
    source = spec.get("source")
    if isinstance(source, dict) and isinstance(source.get("inline"), str):
        spec["source"] = source = source | {"inline": {"source": source["inline"]}}
        if "dependencies" in source:
            source["inline"]["dependencies"] = source.pop("dependencies")
    resources = spec.get("resourceConfiguration")
    if isinstance(resources, dict) and "function" not in resources:
        long = {key: value for key, value in resources.items() if key == "build"}
        short = {key: value for key, value in resources.items() if key != "build"}
        spec["resourceConfiguration"] = long | ({"function": short} if short else {})
    return converted


def _without_server_fields(content: Json) -> Json:
    body = {key: value for key, value in content.items() if key != "status"}
    if isinstance(metadata := body.get("metadata"), dict):
        metadata = {key: value for key, value in metadata.items() if key not in _SET_BY_THE_SERVER}
        if isinstance(annotations := metadata.get("annotations"), dict):
            kept = {key: value for key, value in annotations.items() if key != LAST_APPLIED}
            metadata["annotations"] = kept
        body["metadata"] = {key: value for key, value in metadata.items() if value not in ("", {})}
    return body


def _resolve(value: Any, schema: Json, path: FieldPath, unquoted: list[FieldPath]) -> Any:
    """Gives each unquoted scalar the type that its field wants, noting those kept as text."""
    if isinstance(value, list):
        return [
            _resolve(item, child(schema, index), (*path, index), unquoted)
            for index, item in enumerate(value)
        ]
    if isinstance(value, dict):
        # A known field that is null is absent; other nulls are data, or mistakes to report.
        return {
            key: _resolve(item, child(schema, key), (*path, key), unquoted)
            for key, item in value.items()
            if item is not None or "type" not in schema.get("properties", {}).get(key, {})
        }
    if not isinstance(value, Unquoted):
        return value
    is_fraction = "x-kubernetes-int-or-string" in schema and isinstance(value.value, float)
    if schema.get("type") == "string" or is_fraction:
        unquoted.append(path)
        return value.text
    return value.value
