"""What a failed revision's pod last wrote. It is kept in a Secret, since it may hold anything."""

from contextlib import suppress
from datetime import UTC, datetime

import structlog
from pydantic import Field

from reconciler.api.function.spec import Function
from reconciler.api.model import Model
from reconciler.cluster.storage.json_secrets import JsonSecret
from reconciler.kube.cache import Cache
from reconciler.kube.client import Kube
from reconciler.kube.kinds import SECRET

OUTPUT = JsonSecret("output")

log = structlog.get_logger()


class LastOutput(Model):
    revision: str
    """Its commit, or else its digest."""
    pod: str
    container: str
    at: str = Field(default_factory=lambda: datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"))
    text: str


def read_last_output(kube: Kube, namespace: str, name: str) -> LastOutput | None:
    """Raises ApiError, as for a user who may not read Secrets."""
    secret = kube.get(SECRET, namespace, OUTPUT.name(name))
    if secret and OUTPUT.is_in(secret, name):
        with suppress(ValueError):
            return LastOutput.model_validate(OUTPUT.content(secret))
    return None


def keep_last_output(kube: Kube, secrets: Cache, function: Function, output: LastOutput) -> None:
    """Store it. A rollback does not wait for this, so a failure is only logged."""
    try:
        OUTPUT.write(kube, secrets, function, output.to_json(), {})
    except OSError as error:
        namespace, name = function.metadata.namespace, function.metadata.name
        log.warning("cannot keep a pod's output", namespace=namespace, name=name, error=str(error))
