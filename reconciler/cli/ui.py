"""`gitfn ui`: the dashboard of a cluster."""

import errno
from contextlib import suppress

import click
import urllib3
from aiohttp import web

from gitsync.network.plain_http import unsafe_hop
from gitsync.urls import GitUrl
from reconciler.cli import options
from reconciler.cli.output import note, say
from reconciler.cli.plain_http_flag import plain_http_hosts
from reconciler.cli.run import PORT, StopSignal
from reconciler.client.cluster.site import Cluster
from reconciler.client.cluster.watched import WatchedCluster
from reconciler.client.traffic.prometheus import Prometheus
from reconciler.control.owner_only import new_token
from reconciler.proxy.listening import HttpServer
from reconciler.ui import dashboard_app
from reconciler.ui.operations import Operations


def _prometheus(_context: click.Context, _: click.Parameter, url: str | None) -> Prometheus | None:
    if url is None:
        return None
    with suppress(ValueError):
        parts = urllib3.util.parse_url(url)
        if parts.scheme in ("http", "https") and parts.host and not (parts.query or parts.fragment):
            return Prometheus(url)
    raise click.BadParameter("must be like http://localhost:9090, with no query.")


def _refuse_password_in_clear(address: str, listed: tuple[str, ...]) -> None:
    parts = urllib3.util.parse_url(address)
    url = GitUrl(str(parts.scheme), str(parts.host).strip("[]"), parts.port or 80, "")
    if parts.auth and unsafe_hop(url, None, listed):
        raise click.UsageError(
            f"--prometheus: the password would go to {url.address} without TLS. Use https://, or "
            f"if the network is trusted, give --plain-http-host {url.address}."
        )


@click.command("ui")
@click.option("--port", type=PORT, default=8082, show_default=True, help="0 takes a free one.")
@click.option(
    "--prometheus",
    metavar="URL",
    callback=_prometheus,
    help="Read the charts from here.  [default: sample the pods while a page is open]",
)
@plain_http_hosts
@options.with_cluster
def command(
    cluster: Cluster, port: int, prometheus: Prometheus | None, plain_http_hosts: tuple[str, ...]
) -> None:
    """Serve the dashboard on this machine, with your own rights. Ctrl-C stops.

    It shows every namespace if you may list them all, and otherwise the context's or that of -n.
    """
    if prometheus:
        _refuse_password_in_clear(prometheus.url, plain_http_hosts)
    site = WatchedCluster(
        cluster.kubeconfig, cluster.context, given_namespace=cluster.given_namespace
    )
    title, token, stop = site.title, new_token(), StopSignal()
    app = web.Application()
    app.router.add_get("/", _to_the_pages)
    app.add_subapp("/ui", dashboard_app(token, lambda: Operations(site, prometheus=prometheus)))
    server = HttpServer(app, "127.0.0.1", port)
    try:
        server.start()
    except OSError as error:
        cause = "is in use" if error.errno == errno.EADDRINUSE else "cannot be had"
        raise click.ClickException(f"Port {port} {cause}; choose another with --port.") from None
    note(f"The dashboard of {title}. Whoever has this address acts with your rights:")
    say(f"http://127.0.0.1:{server.port}/ui/?token={token}")
    stop.wait()
    server.stop(grace=1)


async def _to_the_pages(_: web.Request) -> web.Response:
    raise web.HTTPFound("/ui/")
