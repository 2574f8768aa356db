"""The commands that run in the chart's pods: controller, activator and consumer.

Each imports its own server, so that no pod loads the others.
"""

import logging
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import click
import structlog
from pydantic import ValidationError
from pydantic_settings import BaseSettings, SettingsError

from reconciler.engine.platform import CannotRun
from reconciler.kube.access import NoCluster
from reconciler.triggers import protocol

_Settings = TypeVar("_Settings", bound=BaseSettings)

_PORT = click.IntRange(1, 65535)

log = structlog.get_logger()

_host_option = click.option(
    "--host",
    default=lambda: "" if "KUBERNETES_SERVICE_HOST" in os.environ else "127.0.0.1",
    help="The address to listen on.  [default: all in a pod, and otherwise loopback]",
)


@click.command()
@_host_option
@click.option(
    "--control-port",
    type=click.IntRange(0, 65535),
    default=8081,
    show_default=True,
    help="For webhooks, health, metrics and the store; 0 takes a free one.",
)
def controller(host: str, control_port: int) -> None:
    """Run the Kubernetes controller, in a pod or with KUBECONFIG.

    Its settings are GITFN_* variables, which the chart sets from its values.
    """
    from reconciler.cluster.lifecycle import Controller
    from reconciler.cluster.settings import ControllerSettings
    from reconciler.kube.client import Kube

    settings = _read_settings(ControllerSettings)
    with _running(settings.log_level):
        stop = _stop_signal()
        Controller(Kube.connect(), settings, host, control_port).run(stop.wait)


@click.command()
@_host_option
@click.option(
    "--control-port",
    type=click.IntRange(0, 65535),
    default=8081,
    show_default=True,
    help="For health and metrics; 0 takes a free one.",
)
@click.option("--wake-all", "is_closing", is_flag=True, help="Wake every Function, and exit.")
def activator(host: str, control_port: int, is_closing: bool) -> None:
    """Hold the calls of sleeping Functions while they wake. The chart starts it.

    Its settings are GITFN_* variables, which the chart sets from its values.
    """
    import asyncio

    from reconciler.cluster.sleep.activator.main import activate
    from reconciler.cluster.sleep.activator.settings import ActivatorSettings
    from reconciler.cluster.sleep.activator.wake_all import wake_all
    from reconciler.kube.client import Kube

    settings = _read_settings(ActivatorSettings)
    with _running(settings.log_level):
        if is_closing:
            wake_all(Kube.connect(), settings.scopes, settings.spared_namespaces)
        else:
            stop = _stop_signal()
            asyncio.run(activate(Kube.connect(), settings, host, control_port, stop))


@click.command()
@_host_option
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
def consumer(host: str, port: int, publish_port: int, secrets_dir: Path) -> None:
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
    stop = _stop_signal()
    with _running("info"), consuming(plan, secrets_dir, host, port, publish_port):
        stop.wait()


@contextmanager
def _running(log_level: str) -> Iterator[None]:
    _log_json(log_level)
    try:
        yield
    except (CannotRun, NoCluster) as error:
        log.error(str(error))
        sys.exit(1)


def _stop_signal() -> threading.Event:
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        # A handler that set the event itself could interrupt `wait` while that holds the lock.
        signal.signal(number, lambda *_: threading.Thread(target=stop.set).start())
    return stop


def _read_settings(model: type[_Settings]) -> _Settings:
    try:
        return model()
    except SettingsError as error:
        raise click.ClickException(f"{error}; it takes JSON") from None
    except ValidationError as error:
        faults = [
            f"GITFN_{'__'.join(map(str, fault['loc'])).upper() or '*'}: {fault['msg']}"
            for fault in error.errors()
        ]
        raise click.ClickException("\n".join(faults)) from None


def _log_json(level: str) -> None:
    """One JSON object for each line, the libraries' lines included."""
    stamps: list[structlog.typing.Processor] = [
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper(fmt="iso"),
        structlog.processors.format_exc_info,
    ]
    as_json = structlog.processors.JSONRenderer()
    structlog.configure(
        processors=[*stamps, as_json],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=structlog.WriteLoggerFactory(sys.stderr),
        cache_logger_on_first_use=True,
    )
    handler = logging.StreamHandler()
    handler.setFormatter(
        structlog.stdlib.ProcessorFormatter(processor=as_json, foreign_pre_chain=stamps)
    )
    # Below this level the libraries print URLs and headers.
    logging.basicConfig(level=logging.ERROR, handlers=[handler])
    logging.captureWarnings(capture=True)
