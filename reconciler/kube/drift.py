"""Whether a stored object still says what was written, but for what the API server fills in."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from reconciler.api.kubernetes.resources import parse_quantity

_DEFAULTS: dict[str, object] = {
    "apiVersion": "v1",
    "defaultMode": 0o644,
    "divisor": "0",
    "dnsPolicy": "ClusterFirst",
    "expirationSeconds": 3600,
    "metadata": {},
    "optional": False,
    "protocol": "TCP",
    "resources": {},
    "restartPolicy": "Always",
    "schedulerName": "default-scheduler",
    "scheme": "HTTP",
    "securityContext": {},
    "successThreshold": 1,
    "terminationGracePeriodSeconds": 30,
    "terminationMessagePath": "/dev/termination-log",
    "terminationMessagePolicy": "File",
    "timeoutSeconds": 1,
}
# The API server works these out from other fields.
_DERIVED = frozenset({"imagePullPolicy", "nodePort", "serviceAccount"})
# It stores no empty text or list, nor these when they are false or empty. Any other `false`, `0`
# or `{}` is stored, and means something else than its absence.
_OMITTED_WHEN_EMPTY = frozenset(
    {
        "annotations",
        "labels",
        "limits",
        "matchLabels",
        "nodeSelector",
        "readOnly",
        "requests",
        "volumeAttributes",
    }
)
_QUANTITIES = frozenset({"requests", "limits", "divisor", "sizeLimit"})

FieldPath = tuple[str | int, ...]


class Difference(NamedTuple):
    path: FieldPath
    live: Any
    wanted: Any


def matches(live: Any, wanted: Any) -> bool:
    return next(differences(live, wanted), None) is None


def differences(live: Any, wanted: Any, path: FieldPath = ()) -> Iterator[Difference]:
    if live == wanted:
        return
    if isinstance(wanted, dict) and isinstance(live, dict):
        for key in sorted(live.keys() | wanted.keys()):
            if not _is_the_servers_doing(key, live.get(key), wanted.get(key)):
                yield from differences(live.get(key), wanted.get(key), (*path, key))
    elif isinstance(wanted, list) and isinstance(live, list) and len(live) == len(wanted):
        for index, (stored, written) in enumerate(zip(live, wanted, strict=True)):
            yield from differences(stored, written, (*path, index))
    elif _QUANTITIES.isdisjoint(path[-2:]) or not _are_equal_quantities(live, wanted):
        yield Difference(path, live, wanted)


def _is_the_servers_doing(key: str, live: Any, wanted: Any) -> bool:
    if wanted is None:
        return key in _DERIVED or live == _DEFAULTS.get(key)
    return live is None and (wanted in ("", []) or (not wanted and key in _OMITTED_WHEN_EMPTY))


def _are_equal_quantities(live: Any, wanted: Any) -> bool:
    try:
        return parse_quantity(live) == parse_quantity(wanted)
    except ValueError:
        return False
