"""`gitfn controller`: the engine on Kubernetes."""

import click

from reconciler.cli import in_pod
from reconciler.cluster.lifecycle import Controller
from reconciler.cluster.settings import ControllerSettings
from reconciler.kube.client import Kube


@click.command("controller")
@in_pod.host_option
@click.option(
    "--control-port",
    type=click.IntRange(0, 65535),
    default=8081,
    show_default=True,
    help="For webhooks, health, metrics and the store; 0 takes a free one.",
)
def command(host: str, control_port: int) -> None:
    """Run the Kubernetes controller, in a pod or with KUBECONFIG.

    Its settings are GITFN_* variables, which the chart sets from its values.
    """
    settings = in_pod.read_settings(ControllerSettings)
    with in_pod.running(settings.log_level):
        stop = in_pod.stop_signal()
        Controller(Kube.connect(), settings, host, control_port).run(stop.wait)
