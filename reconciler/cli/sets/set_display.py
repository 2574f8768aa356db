"""`gitfn get` and `gitfn describe`, for sets."""

from collections.abc import Iterable, Iterator, Sequence

import click

from auth import redact_url
from reconciler.api.model import Json
from reconciler.api.sets.overrides import override_fields
from reconciler.cli.options import set_named
from reconciler.cli.output import (
    Row,
    Section,
    Table,
    age,
    conditions_section,
    events_section,
    note,
    print_description,
    print_objects,
)
from reconciler.client.set_steering import find_set, functions_of
from reconciler.client.site import Site
from reconciler.client.stored_set import StoredSet
from reconciler.cluster.kinds import FUNCTION, FUNCTION_SET

_KIND_NAMES = ("sets", "set", "functionsets", "functionset", "fnsets", "fnset")
_COLUMNS = ("NAME", "READY", "STATUS", "FUNCTIONS", "COMMIT", "FOLLOWS", "AGE")
_WIDE_COLUMNS = ("URL", "MESSAGE")


def sets_asked_for(site: Site, names: Sequence[str]) -> list[str] | None:
    """Their names, or none for all of them. None if it is Functions that are asked for."""
    if names and names[0] in _KIND_NAMES and site.get(FUNCTION, names[0]) is None:
        return [set_named(name) or name for name in names[1:]]
    sets = [found for name in names if (found := set_named(name))]
    if sets and len(sets) < len(names):
        raise click.UsageError("Name either sets or Functions.")
    return sets or None


def get_sets(
    site: Site,
    names: Sequence[str],
    selector: str | None,
    style: str | None,
    *,
    everywhere: bool,
    watch: bool,
) -> None:
    def named(bodies: Iterable[Json]) -> list[StoredSet]:
        return [each for each in map(StoredSet, bodies) if not names or each.name in names]

    query = {"labelSelector": selector}
    if names and not (everywhere or selector):
        found = [find_set(site, name) for name in names]
    else:
        found = named(site.find(FUNCTION_SET, query, everywhere=everywhere))
    is_table = style in (None, "wide")
    columns = ("NAMESPACE",) * everywhere + _COLUMNS + _WIDE_COLUMNS * (style == "wide")
    table, shown = Table(), {each.metadata["uid"]: each for each in found}
    if not is_table:
        print_objects([each.body for each in found], str(style), as_list=not names)
    elif found or watch:
        table.print([columns, *(_row(each, columns) for each in found)])
    else:
        note(f"No sets in {'any namespace' if everywhere else f'namespace {site.namespace}'}.")
    for state in site.states(FUNCTION_SET, query, everywhere=everywhere) if watch else ():
        now = {each.metadata["uid"]: each for each in named(state.values())}
        for uid in shown.keys() - now.keys():
            note(f"{shown[uid].title} was deleted")
        for uid, each in now.items():
            old = shown.get(uid)
            if is_table and not (old and _row(old, columns) == _row(each, columns)):
                table.print([_row(each, columns)])
            elif not is_table and each != old:
                click.echo("---" if style == "yaml" else "", nl=style == "yaml")
                print_objects([each.body], str(style))
        shown = now


def _row(function_set: StoredSet, columns: Sequence[str]) -> Row:
    status, ready, git = function_set.status, function_set.ready, function_set.git
    rows = [row for row in status.functions if not row.passed_over]
    cells = {
        "NAMESPACE": function_set.metadata["namespace"],
        "NAME": function_set.title,
        "READY": ready.status,
        "STATUS": ready.reason,
        "FUNCTIONS": f"{sum(row.ready for row in rows)}/{len(rows)}",
        "COMMIT": (status.commit or "")[:7],
        "FOLLOWS": git.get("reference", "HEAD"),
        "AGE": age(function_set.metadata["creationTimestamp"]),
        "URL": redact_url(git["url"]),
        "MESSAGE": ready.message.partition("\n")[0],
    }
    return [cells[name] for name in columns]


def describe_set(site: Site, name: str) -> None:
    function_set = find_set(site, name)
    members, previews = _functions(site, function_set), _previews(function_set)
    print_description(
        _facts(function_set),
        conditions_section(function_set.status.conditions),
        Section("Functions", ("NAME", "READY", "SERVING", "PATH", "MESSAGE"), members),
        Section("Previews", ("REQUEST", "NAME", "STATE", "URL", "MESSAGE"), previews),
        events_section(site, function_set.body),
    )


def _facts(function_set: StoredSet) -> Iterator[tuple[str, str | None]]:
    spec, git, status = function_set.spec, function_set.git, function_set.status
    yield "Name", function_set.name
    yield "Namespace", function_set.metadata["namespace"]
    yield "Repository", redact_url(git["url"])
    yield "Folder", git.get("baseDir", "").strip("/")
    yield "Paths", ", ".join(spec.get("paths", ["every folder with a function.yaml"]))
    yield "Follows", f"{git.get('reference', 'HEAD')}, every {git.get('interval', '1m')}"
    if auth := git.get("auth"):
        yield "Signs in with", f"Secret {auth['secretName']} ({auth['type']})"
    if verify := git.get("verify"):
        yield "Trusts the keys in", f"Secret {verify['secretName']}"
    yield "Commit", (status.commit or "")[:7]
    if status.latest_commit not in (None, status.commit):
        yield "Latest commit", str(status.latest_commit)[:7]
    yield "Suspended", "yes" if function_set.is_suspended else None
    yield "Prunes", "yes" if spec.get("prune", True) else "no"
    yield "Overrides", _overrides(spec)
    yield "Preview overrides", _overrides(spec.get("previews", {}))
    grants = [
        f"{kind}: {', '.join(value) if isinstance(value, list) else value}"
        for kind, value in spec.get("allowed", {}).items()
        if value
    ]
    yield "Allows", "\n".join(grants) or "only what is harmless"
    if function_set.ready.reason == "Pending":
        yield "Note", "the controller has not answered for the current spec yet"


def _overrides(spec: Json) -> str:
    """A line for each, with the names of the fields that it sets and none of their values."""
    lines = []
    for override in spec.get("overrides", ()):
        fields = override_fields(override["spec"]).items()
        names = [name if value is not None else f"{name} (removed)" for name, value in fields]
        lines.append(f"{override['name']}: {', '.join(names) or 'nothing'}")
    return "\n".join(lines)


def _functions(site: Site, function_set: StoredSet) -> Iterator[Row]:
    serving = {each.name: each.commit or "" for each in functions_of(site, function_set)}
    for row in function_set.status.functions:
        name = row.name or ""
        yield name, str(row.ready), serving.get(name, "")[:7], row.path, row.message or ""


def _previews(function_set: StoredSet) -> Iterator[Row]:
    for request in function_set.status.previews:
        number = str(request.number)
        if request.message or not request.functions:
            yield number, "", request.state, "", request.message or ""
        for each in request.functions:
            yield number, each.name, each.state, each.url or "", each.message or ""
