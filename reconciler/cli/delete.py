"""`gitfn delete`."""

import click

from reconciler.api.manifests.reader import Entry
from reconciler.cli import options
from reconciler.cli.entries import cluster_for, locate, read_entries
from reconciler.cli.output import say
from reconciler.client.cluster.deleting import delete_function, delete_object
from reconciler.client.cluster.site import Cluster
from reconciler.client.errors import ClientError
from reconciler.client.set_steering import delete_set, find_set, why_edits_are_undone
from reconciler.client.stored_function import StoredFunction
from reconciler.cluster.kinds import FUNCTION, FUNCTION_SET


@click.command("delete")
@options.function_name("names", metavar="[NAME]...", nargs=-1, or_set=True)
@click.option(
    "-f",
    "--filename",
    "files",
    metavar="FILE",
    multiple=True,
    type=click.Path(),
    help="Delete every object in these manifests instead.",
)
@options.recursive
@click.option("--ignore-not-found", is_flag=True, help="Succeed if something is already gone.")
@options.dry_run
@options.with_cluster
def command(
    cluster: Cluster,
    names: tuple[str, ...],
    files: tuple[str, ...],
    recursive: bool,
    ignore_not_found: bool,
) -> None:
    """Delete Functions, with their pods, history and the Secret that 'deploy' made.

    set/NAME deletes a set and, unless its prune is false, its Functions.
    A Secret that other Functions use stays until the last of them is deleted.
    """
    if bool(names) == bool(files):
        raise click.UsageError("Give either the names of Functions or -f FILE.")
    for name in () if ignore_not_found else names:  # one mistyped name stops all of them
        if set_name := options.set_named(name):
            find_set(cluster, set_name)
        else:
            cluster.function(name)
    for name in names:
        _delete_named(cluster, name)
    missing = [
        f"{entry.file}: there is no {entry.kind} {entry.name}"
        for entry in reversed(read_entries(files, cluster, recursive=recursive) if files else [])
        if not _delete_entry(cluster_for(entry, cluster), entry)
    ]
    if missing and not ignore_not_found:
        raise ClientError("\n".join(missing))


def _delete_named(cluster: Cluster, name: str) -> bool:
    if set_name := options.set_named(name):
        outcomes = list(delete_set(cluster, set_name))
    else:
        if (live := cluster.get(FUNCTION, name)) and (
            why := why_edits_are_undone(cluster, StoredFunction(live))
        ):
            raise ClientError(why)
        outcomes = list(delete_function(cluster, name))
    for outcome in outcomes:
        say(cluster.outcome(outcome))
    return bool(outcomes)


def _delete_entry(cluster: Cluster, entry: Entry) -> bool:
    kind, namespace = locate(entry, cluster)
    if kind is FUNCTION:
        return _delete_named(cluster, entry.name)
    if kind == FUNCTION_SET:
        return _delete_named(cluster, f"set/{entry.name}")
    if was_there := delete_object(cluster, kind, namespace, entry.name):
        say(cluster.outcome(f"{kind.name.lower()}/{entry.name} deleted"))
    return was_there
