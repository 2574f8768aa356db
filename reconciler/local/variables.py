"""A handler's environment variables, worked out as a kubelet would."""

import os
import re
from collections.abc import Callable, Mapping

from reconciler.api.function.spec import Function
from reconciler.api.function.variables import HandlerVariables, identity_variables
from reconciler.api.kubernetes.core import EnvVar, KeySelector
from reconciler.api.reasons import Reason
from reconciler.engine import Problem

# Enough to find programs, trust certificates and print text. The rest of the developer's
# environment stays out: it holds their credentials, and a pod would not have it either.
MACHINE_VARIABLES = re.compile(
    r"PATH|HOME|USER|LOGNAME|TMPDIR|TZ|LANG|LC_\w+|(DY)?LD_LIBRARY_PATH"
    r"|SSL_CERT_(FILE|DIR)|(REQUESTS|CURL)_CA_BUNDLE|NODE_EXTRA_CA_CERTS"
)
REFERENCE = re.compile(r"\$\$|\$\(([^)]*)\)")
METADATA_ENTRY = re.compile(r"metadata\.(labels|annotations)\['(.*)'\]")

# Finds a Secret's or a ConfigMap's values, by kind and name.
Lookup = Callable[[str, str], Mapping[str, bytes] | None]


def machine_variables() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if MACHINE_VARIABLES.fullmatch(name)}


def function_variables(
    function: Function, ours: HandlerVariables, look_up: Lookup, overrides: Mapping[str, str]
) -> dict[str, str]:
    """`spec.env` among gitfn's variables. Raises a Problem for a value that cannot be had."""
    variables = {**_variables_from(function, look_up), **identity_variables(function)}
    variables |= {**ours.defaults, **overrides}
    for variable in function.spec.env:
        if variable.name in overrides or variable.name in ours.fixed:
            continue
        if variable.value_from is None:
            variables[variable.name] = expand(variable.value or "", variables)
        elif (value := _value_from(variable, function, look_up)) is not None:
            variables[variable.name] = value
    for name, value in variables.items():
        if "\0" in name + value:
            message = f"spec.env: {name} holds a NUL byte, which no variable can; encode the value"
            raise Problem(Reason.INVALID_VARIABLE, message, transient=True)
    return variables | ours.fixed


def expand(text: str, variables: Mapping[str, str]) -> str:
    """`$(NAME)` is an earlier variable, or stays as it is; `$$` is one dollar sign."""
    return REFERENCE.sub(
        lambda match: "$" if match[1] is None else variables.get(match[1], match[0]), text
    )


def needs_a_pod(variable: EnvVar, function: Function) -> bool:
    source = variable.value_from
    if source is None or source.secret_key_ref or source.config_map_key_ref:
        return False
    return not source.field_ref or _field(source.field_ref.field_path, function) is None


def _variables_from(function: Function, look_up: Lookup) -> dict[str, str]:
    variables = {}
    for source in function.spec.env_from or ():
        kind = "Secret" if source.secret_ref else "ConfigMap"
        if (reference := source.secret_ref or source.config_map_ref) is None:
            continue
        values = look_up(kind, reference.name)
        if values is None and not reference.optional:
            message = (
                f"spec.envFrom: the manifests have no {kind} {reference.name!r} "
                "in the Function's namespace; add it, or mark it as optional"
            )
            raise Problem(Reason(f"{kind}NotFound"), message, transient=True)
        for key, value in (values or {}).items():
            variables[(source.prefix or "") + key] = os.fsdecode(value)
    return variables


def _value_from(variable: EnvVar, function: Function, look_up: Lookup) -> str | None:
    source = variable.value_from
    if source and source.secret_key_ref:
        return _key(variable.name, "Secret", source.secret_key_ref, look_up)
    if source and source.config_map_key_ref:
        return _key(variable.name, "ConfigMap", source.config_map_key_ref, look_up)
    return _field(source.field_ref.field_path, function) if source and source.field_ref else None


def _key(variable: str, kind: str, selector: KeySelector, look_up: Lookup) -> str | None:
    values = look_up(kind, selector.name)
    if values is not None and selector.key in values:
        return os.fsdecode(values[selector.key])
    if selector.optional:
        return None
    cause = (
        f"the manifests have no {kind} {selector.name!r} in the Function's namespace"
        if values is None
        else f"{kind} {selector.name!r} has no key {selector.key!r}"
    )
    message = f"spec.env {variable}: {cause}; add it, or set {variable} with --env-file"
    raise Problem(Reason(f"{kind}NotFound"), message, transient=True)


def _field(path: str, function: Function) -> str | None:
    if entry := METADATA_ENTRY.fullmatch(path):
        entries = function.spec.labels if entry[1] == "labels" else function.spec.annotations
        return entries.get(entry[2], "")
    return {
        "metadata.name": function.metadata.name,
        "metadata.namespace": function.metadata.namespace,
        "metadata.uid": function.metadata.uid,
        "spec.serviceAccountName": function.spec.service_account_name or "default",
        "status.podIP": "127.0.0.1",
        "status.hostIP": "127.0.0.1",
    }.get(path)
