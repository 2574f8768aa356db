"""`gitfn activator`: takes the calls of sleeping Functions."""

import asyncio

import click

from reconciler.cli import in_pod
from reconciler.cluster.sleep.activator.main import activate
from reconciler.cluster.sleep.activator.settings import ActivatorSettings
from reconciler.cluster.sleep.activator.wake_all import wake_all
from reconciler.kube.client import Kube


@click.command("activator")
@in_pod.host_option
@click.option(
    "--control-port",
    type=click.IntRange(0, 65535),
    default=8081,
    show_default=True,
    help="For health and metrics; 0 takes a free one.",
)
@click.option("--wake-all", "is_closing", is_flag=True, help="Wake every Function, and exit.")
def command(host: str, control_port: int, is_closing: bool) -> None:
    """Hold the calls of sleeping Functions while they wake. The chart starts it.

    Its settings are GITFN_* variables, which the chart sets from its values.
    """
    settings = in_pod.read_settings(ActivatorSettings)
    with in_pod.running(settings.log_level):
        if is_closing:
            wake_all(Kube.connect(), settings.scopes, settings.spared_namespaces)
        else:
            stop = in_pod.stop_signal()
            asyncio.run(activate(Kube.connect(), settings, host, control_port, stop))
