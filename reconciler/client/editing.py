"""Changes to a Function's spec that need no checkout and no manifest."""

from auth import redact_url
from reconciler.api.function.spec import InvalidSpec, parse_function
from reconciler.api.model import Json, fingerprint
from reconciler.client.errors import ClientError
from reconciler.client.set_steering import why_edits_are_undone
from reconciler.client.site import Site
from reconciler.client.steering import Request
from reconciler.client.stored_function import StoredFunction
from reconciler.client.waiting import goals
from reconciler.cluster.kinds import FUNCTION


def scale(site: Site, name: str, replicas: int) -> Request[StoredFunction]:
    site.function(name)
    return Request(site.ask(name, {}, replicas=replicas), f"scaled to {replicas}", goals.settled)


def create_from_git(site: Site, name: str, git: Json, **spec: object) -> Request[StoredFunction]:
    url = str(git.get("url", ""))
    if redact_url(url) != url:
        raise ClientError(
            "The URL seems to hold a password or a token, which everyone who may read the "
            "Function would see. Leave that out, and name a Secret instead."
        )
    manifest = {
        "apiVersion": FUNCTION.api_version,
        "kind": FUNCTION.name,
        "metadata": {"name": name, "namespace": site.namespace},
        "spec": {**spec, "source": {"gitRepository": git}},
    }
    _check(manifest)
    return Request(StoredFunction(site.create(FUNCTION, manifest)), "created", goals.settled)


def inline_version(function: StoredFunction) -> str:
    return fingerprint(function.inline)


def save_inline(site: Site, name: str, changes: Json, version: str) -> Request[StoredFunction]:
    """`version` is the `inline_version` that was edited. `changes` are of `source.inline`."""

    def edit(function: StoredFunction) -> Json:
        if not function.inline:
            raise ClientError(f"The source of {name} is not inline, so it cannot be edited here.")
        if why := why_edits_are_undone(site, function):
            raise ClientError(why)
        if inline_version(function) != version:
            raise ClientError(
                f"Someone else has changed the source of {name}. Copy your edits, and reload."
            )
        files = function.inline.get("files", {}) | changes.get("files", {})
        inline = function.inline | changes | ({"files": files} if files else {})
        _check(function.body | {"spec": function.spec | {"source": {"inline": inline}}})
        return {"source": {"inline": changes}}

    return Request(site.update_spec(name, edit), "saved", goals.settled)


def _check(manifest: Json) -> None:
    try:
        parse_function(manifest)
    except InvalidSpec as error:
        raise ClientError(f"{error}. Nothing was changed.") from None
