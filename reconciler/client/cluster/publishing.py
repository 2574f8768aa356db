"""A message for a trigger's topic, sent by its consumer, which has the brokers and the login."""

import http.client
from collections.abc import Sequence
from contextlib import closing

from reconciler.api.function.spec import parse_function
from reconciler.api.function.triggers import Trigger
from reconciler.api.labels import Role
from reconciler.api.validation import InvalidSpec
from reconciler.client.cluster.pods import is_serving
from reconciler.client.cluster.site import Cluster
from reconciler.client.errors import ClientError
from reconciler.cluster.consumers.render import PLAN, plan_hash
from reconciler.triggers.protocol import PUBLISH_PORT, NewMessage

_ANSWER_SECONDS = 60


def choose_trigger(function: str, triggers: Sequence[Trigger], wanted: str | None) -> Trigger:
    if not triggers:
        raise ClientError(f"{function} has no trigger. Add one with: gitfn deploy --kafka-topic")
    matching = [each for each in triggers if wanted in (None, each.name)]
    if len(matching) != 1:
        names = ", ".join(each.name for each in triggers)
        raise ClientError(f"Name one of the triggers of {function} with --trigger: {names}.")
    return matching[0]


def publish_through_pod(cluster: Cluster, name: str, wanted: str | None, new: NewMessage) -> str:
    """Returns where the message is."""
    stored = cluster.function(name)
    try:
        function = parse_function(stored.body)
    except InvalidSpec as error:
        raise ClientError(str(error)) from None
    trigger = choose_trigger(name, function.spec.triggers, wanted)
    pods = [
        pod["metadata"]["name"]
        for pod in cluster.pods(stored, Role.CONSUMER)
        if is_serving(pod) and pod["metadata"]["annotations"].get(PLAN) == plan_hash(function)
    ]
    if not pods:
        see = cluster.command("describe", name)
        raise ClientError(
            f"The consumer of {name}, which would send it, is not running. See: {see}"
        )
    with closing(http.client.HTTPConnection("localhost")) as connection:
        connection.sock = cluster.kube.port_forward(cluster.namespace, pods[-1], PUBLISH_PORT)
        connection.sock.settimeout(_ANSWER_SECONDS)
        try:
            connection.request("POST", f"/{trigger.name}", new.model_dump_json().encode())
            reply = connection.getresponse()
            text = reply.read().decode(errors="replace")
        except (OSError, http.client.HTTPException):
            raise ClientError("The consumer did not answer. The message may be sent.") from None
    if reply.status != http.client.OK:
        raise ClientError(text)
    return text
