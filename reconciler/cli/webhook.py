"""`gitfn webhook create`: the Secret of a hook, and what to tell the git host."""

import base64
import re
import secrets

import click

from reconciler.api.model import Json
from reconciler.api.webhooks import TOKEN_KEY, WEBHOOK_LABEL
from reconciler.cli import options
from reconciler.cli.output import Table, note, print_document
from reconciler.client.cluster.site import Cluster
from reconciler.client.errors import ClientError
from reconciler.kube.client import ApiError
from reconciler.kube.kinds import SECRET, SERVICE, Kind

_INGRESS = Kind("networking.k8s.io/v1", "Ingress", "ingresses")
_SCHEME = "gitfn.dev/scheme"
"""An annotation by which the chart says whether TLS ends before its Ingress."""
_OF_THE_CHART = {"labelSelector": "app.kubernetes.io/name=gitfn,app.kubernetes.io/instance"}


@click.group("webhook")
def command() -> None:
    """Let a git host announce its pushes, so that they go live at once."""


@command.command("create")
@click.argument("name", type=options.Name(), default="gitfn-webhook")
@click.option(
    "--url",
    metavar="URL",
    help="Where the git host reaches the controller.  [default: the chart's Ingress]",
)
@click.option("--rotate", is_flag=True, help="Replace the token of a hook that exists.")
@options.document
@options.dry_run
@options.with_cluster
def create(cluster: Cluster, name: str, url: str | None, rotate: bool, style: str | None) -> None:
    """Make a webhook's Secret, and print the URL and the token to give to the git host.

    One hook serves all Functions of its namespace. If it exists, it is printed as it is.
    """
    if url is not None and not re.fullmatch(r"https?://[^\s/?#]+[^\s?#]*", url):
        raise click.BadParameter("must be like https://gitfn.example.com.", param_hint="--url")
    base = (url or _controller_address(cluster)).rstrip("/")
    fresh = base64.b64encode(secrets.token_hex(32).encode()).decode()
    live, saved = cluster.save(SECRET, name, lambda it: _secret(name, it, fresh, rotate=rotate))
    token = saved["data"][TOKEN_KEY]
    outcome = "created" if live is None else "has a new token" if token == fresh else "unchanged"
    note(cluster.outcome(f"secret/{name} {outcome}"))

    hook = {
        "url": f"{base}/hooks/{cluster.namespace}/{name}",
        "token": base64.b64decode(token).decode(errors="replace").strip(),
    }
    if style:
        print_document(hook, style)
    else:
        Table().print([("URL:", hook["url"]), ("Token:", hook["token"])])
        note(
            "At the git host, add a webhook for pushes with this URL, and the token as its secret."
        )


def _secret(name: str, live: Json | None, token: str, *, rotate: bool) -> Json:
    if live is None:
        metadata = {"name": name, "labels": {WEBHOOK_LABEL: "true"}}
        return {
            "apiVersion": "v1",
            "kind": "Secret",
            "metadata": metadata,
            "data": {TOKEN_KEY: token},
        }
    if live["metadata"].get("labels", {}).get(WEBHOOK_LABEL) != "true":
        raise ClientError(f"Secret {name} exists and is not a webhook's. Choose another name.")
    data = live.get("data", {})
    return live | {"data": data | {TOKEN_KEY: token}} if rotate or not data.get(TOKEN_KEY) else live


def _controller_address(cluster: Cluster) -> str:
    if ingress := _the_charts(cluster, _INGRESS):
        spec, stated = ingress["spec"], ingress["metadata"].get("annotations", {}).get(_SCHEME)
        for host in filter(None, (rule.get("host") for rule in spec.get("rules", []))):
            note(
                f"The URL is from Ingress {_full_name(ingress)}. If it is not gitfn's, give --url."
            )
            return f"{'https' if spec.get('tls') or stated == 'https' else 'http'}://{host}"
    if service := _the_charts(cluster, SERVICE):
        note(
            "The controller has no Ingress, so this URL works only inside the cluster. "
            "Set the chart's ingress.enabled, or give --url."
        )
        return f"http://{service['metadata']['name']}.{service['metadata']['namespace']}.svc"
    note("Found no address of the controller. Put it in place of CONTROLLER, or give --url.")
    return "https://CONTROLLER"


def _the_charts(cluster: Cluster, kind: Kind) -> Json | None:
    """Anyone can set the labels, so of several none is chosen."""
    try:
        found = cluster.find(kind, _OF_THE_CHART, everywhere=True)
    except ApiError as error:
        if not error.is_refusal:
            raise
        return None
    if len(found) > 1:
        raise ClientError(
            f"More than one {kind.name} has gitfn's labels: {', '.join(map(_full_name, found))}. "
            "Give the controller's address with --url."
        )
    return found[0] if found else None


def _full_name(found: Json) -> str:
    return f"{found['metadata']['namespace']}/{found['metadata']['name']}"
