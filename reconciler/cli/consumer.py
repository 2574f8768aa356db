"""`gitfn consumer`: what the pod of a Function's triggers runs."""

import logging
import os
from pathlib import Path

import click

from reconciler.cli import in_pod
from reconciler.triggers import protocol

_PORT = click.IntRange(1, 65535)


@click.command("consumer")
@in_pod.host_option
@click.option("--port", type=_PORT, default=protocol.REPORT_PORT, help="For the report.")
@click.option(
    "--publish-port", type=_PORT, default=protocol.PUBLISH_PORT, help="On loopback, for publish."
)
@click.option(
    "--secrets-dir",
    type=click.Path(file_okay=False, path_type=Path),
    default=protocol.SECRETS_FOLDER,
    help="Holds a folder for each Secret.",
)
def command(host: str, port: int, publish_port: int, secrets_dir: Path) -> None:
    """Turn a Function's messages into calls. The controller starts this in a pod of its own."""
    from reconciler.triggers.kafka.consumer_pod import consuming

    try:
        plan = protocol.ConsumerPlan.model_validate_json(os.environ[protocol.PLAN_VARIABLE])
    except (KeyError, ValueError):
        raise click.ClickException(
            f"{protocol.PLAN_VARIABLE} is not as the controller sets it. "
            "To consume on this machine, use 'gitfn run'."
        ) from None
    # The client logs each attempt to reconnect, ten times a second. The cause is in the report.
    logging.getLogger("aiokafka").setLevel(logging.CRITICAL)
    stop = in_pod.stop_signal()
    with in_pod.running("info"), consuming(plan, secrets_dir, host, port, publish_port):
        stop.wait()
