"""`gitfn publish`: one message to the topic of a Function's trigger."""

import asyncio
import logging
from functools import partial

import click

from auth import CredentialError
from reconciler.api.function.spec import parse_function
from reconciler.api.manifests.reader import read_manifests
from reconciler.cli import options
from reconciler.cli.call import body_of, header_of
from reconciler.cli.output import say
from reconciler.client.cluster.publishing import choose_trigger, publish_through_pod
from reconciler.client.cluster.site import Cluster
from reconciler.client.errors import ClientError
from reconciler.engine import Problem
from reconciler.local.files.catalog import Catalog
from reconciler.triggers.kafka_login import login_of
from reconciler.triggers.protocol import MESSAGE_BYTES, NewMessage


@click.command("publish")
@options.function_name()
@click.option(
    "-d", "--data", required=True, help="The value. @FILE reads a file, and @- standard input."
)
@click.option("--key", help="Messages with one key stay in order.")
@click.option(
    "-H", "--header", "headers", metavar="'NAME: VALUE'", multiple=True, help="Add a header."
)
@click.option("--partition", type=click.IntRange(0), metavar="N", help="[default: by the key]")
@click.option("--trigger", metavar="NAME", help="Needed if the Function has several.")
@click.option(
    "-f",
    "--filename",
    "files",
    metavar="FILE",
    multiple=True,
    type=click.Path(),
    help="Read the Function and its Secret here, and send from this machine.",
)
@options.with_cluster
def command(
    cluster: Cluster,
    name: str,
    data: str,
    key: str | None,
    headers: tuple[str, ...],
    partition: int | None,
    trigger: str | None,
    files: tuple[str, ...],
) -> None:
    """Send a message to the topic of a Function's trigger. Its other readers get it too.

    On a cluster the Function's consumer sends it, so this machine needs no way to the brokers.

    \b
      gitfn publish orders --key 7 --data '{"count": 2}'
      gitfn publish orders -f function.yaml --data @order.json
    """
    new = NewMessage(
        value=body_of(data),
        key=None if key is None else key.encode(errors="surrogateescape"),
        headers=tuple(map(header_of, headers)),
        partition=partition,
    )
    if len(new.value) > MESSAGE_BYTES:
        raise click.BadParameter(f"may be {MESSAGE_BYTES >> 20} MiB at most.", param_hint="--data")
    if files:
        place = _publish_from_here(files, cluster.given_namespace, name, trigger, new)
    else:
        place = publish_through_pod(cluster, name, trigger, new)
    say(f"Published to {place}")


def _publish_from_here(
    files: tuple[str, ...], namespace: str | None, name: str, wanted: str | None, new: NewMessage
) -> str:
    from reconciler.triggers.kafka.producing import publish

    logging.getLogger("aiokafka").setLevel(logging.CRITICAL)
    catalog = Catalog().updated(read_manifests(files), only=[name])
    found = [it for key, it in catalog.functions().items() if namespace in (None, key.namespace)]
    if not found:
        problems = "".join(f"\n{problem}" for problem in catalog.problems)
        raise ClientError(f"The manifests hold no valid Function {name!r}.{problems}")
    function = parse_function(found[0])
    trigger = choose_trigger(name, function.spec.triggers, wanted)
    try:
        login = login_of(trigger, partial(catalog.values, function.metadata.namespace, "Secret"))
        return asyncio.run(publish(trigger.kafka, login, new))
    except (Problem, CredentialError) as error:
        raise ClientError(f"{error.reason}: {error}") from None
