"""The flag that tells a command what the chart's `git.plainHttpHosts` tells the controller."""

import re

import click


def _hosts(_context: click.Context, _: click.Parameter, hosts: tuple[str, ...]) -> tuple[str, ...]:
    if not all(re.fullmatch(r"[^/@,\s]+", host) for host in hosts):
        raise click.BadParameter("must be one host, like git.example.com or *.example.com:3000.")
    return hosts


plain_http_hosts = click.option(
    "--plain-http-host",
    "plain_http_hosts",
    metavar="HOST",
    multiple=True,
    callback=_hosts,
    help="Let this machine send credentials to this host without TLS.",
)
