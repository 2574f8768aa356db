"""`gitfn run`: the engine with no cluster."""

import logging
import os
import signal
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from reconciler.cli.plain_http_flag import plain_http_hosts

if TYPE_CHECKING:
    from aiohttp import web

    from reconciler.local.files.control_file import ControlFile
    from reconciler.ui.operations import Operations

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
PORT = click.IntRange(0, 65535)


@click.command("run")
@click.option(
    "-f",
    "--filename",
    "manifests",
    metavar="FILE...",
    multiple=True,
    required=True,
    type=click.Path(exists=True, path_type=Path),
    help="Manifests with Functions, sets, Secrets and ConfigMaps, or folders of them.",
)
@click.argument("more", metavar="", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option(
    "-R", "--recursive", is_flag=True, help="Also take the manifests in folders' subfolders."
)
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--port", type=PORT, default=8080, show_default=True, help="For calls; 0 takes a free one."
)
@click.option(
    "--control-port",
    type=PORT,
    default=8081,
    show_default=True,
    help="For the dashboard, webhooks, status, health and metrics.",
)
@click.option(
    "--state-dir",
    type=click.Path(file_okay=False, path_type=Path),
    help="Where history is kept.  [default: in the user's state folder]",
)
@click.option(
    "--worktree",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Serve git Functions from this checkout, as its files are saved.",
)
@click.option("--only", metavar="NAME", multiple=True, help="Serve this Function and no others.")
@click.option(
    "--env-file",
    "env_files",
    multiple=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="NAME=value lines for every handler. They win over spec.env.",
)
@click.option(
    "--load",
    "loads_cluster_code",
    is_flag=True,
    help="Also run the Functions and sets that came out of a cluster.",
)
@plain_http_hosts
def command(manifests: tuple[Path, ...], more: tuple[Path, ...], **options: Any) -> None:
    """Serve Functions on this machine, and follow their commits and their manifests.

    Function NAME answers at http://HOST:PORT/NAME. Ctrl-C stops.
    """
    from reconciler.engine.platform import CannotRun
    from reconciler.local import Console, RunOptions, running, show_logs

    console = Console()
    show_logs(console, logging.INFO)
    stop = StopSignal()
    try:
        with running(RunOptions(manifests=manifests + more, **options), console, _pages):
            stop.wait()
            console.say("gitfn", "Stopping; Ctrl-C again does not wait for requests")
    except CannotRun as error:
        raise click.ClickException(str(error)) from error


def _pages(token: str, where: Callable[[], "ControlFile"]) -> "web.Application":
    from reconciler.ui import dashboard_app

    def make_operations() -> "Operations":
        from reconciler.client.local import LocalRun
        from reconciler.ui.operations import Operations

        return Operations(LocalRun(where()), is_local=True)

    return dashboard_app(token, make_operations)


class StopSignal:
    """The first signal ends `wait`. The second ends gitfn at once, and its children with it."""

    def __init__(self) -> None:
        # A pipe wakes the main thread whichever thread the signal was delivered to.
        self._reader, writer = os.pipe()
        os.set_blocking(writer, False)
        signal.set_wakeup_fd(writer)
        for number in STOP_SIGNALS:
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # nohup
                signal.signal(number, lambda *_: None)

    def wait(self) -> None:
        os.read(self._reader, 1)
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.SIG_DFL)
