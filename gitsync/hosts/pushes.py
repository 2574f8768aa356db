"""Reads each host's payload into one form: which repository, and which refs moved."""

import json
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from gitsync.hosts.deliveries import Delivery, Sender
from gitsync.references import BRANCHES, OBJECT_ID, TAGS

# Parsed JSON can take fifty times the memory of its text, so the count of values is limited too.
_MAX_VALUES = 500_000
_MAX_REFS = 256
_MAX_URLS = 16
_MAX_TEXT = 2048

_PULL_EVENTS = (
    (Sender.GITHUB, "pull_request"),
    (Sender.GITEA, "pull_request"),
    (Sender.GITLAB, "Merge Request Hook"),
)
_DATA_CENTER_URL = re.compile(
    r"(?P<root>https?://(?P<host>[^/]+)(?:/.*)?)/"
    r"(?:scm/|projects/|(?P<personal>users/))(?P<owner>[^/]+)/(?:repos/)?(?P<name>[^/]+)"
    r"(?:/browse)?/?"
)


class MalformedPayload(Exception):
    """The body is not what its sender sends. The message never quotes it."""


@dataclass(frozen=True)
class Push:
    """What a delivery claims has happened. It is a hint to look, never the truth."""

    urls: tuple[str, ...]
    """Spellings of the repository's address."""
    refs: Mapping[str, str | None] | None
    """Each full ref with its new object id, if it has one. None: any ref may have moved."""
    default_branch: str = ""
    """The full ref that HEAD names, where the host says."""
    path: str = ""
    """`project/repository`, for a payload that has no URL at all."""


def read_push(delivery: Delivery) -> Push | None:
    """Return the push that a delivery announces, or None for a ping or another event."""
    events, read = _FORMATS[delivery.sender]
    if events and delivery.event not in events:
        return None
    push = read(_parse(delivery.payload), delivery.event)
    if push and not (push.urls or push.path):
        raise MalformedPayload("the payload names no repository; send the host's default payload")
    if push and len(push.refs or ()) > _MAX_REFS:  # one poll is cheaper than comparing them all
        return replace(push, refs=None)
    return push


def read_pull_event(delivery: Delivery) -> Push | None:
    """The repository in which a pull request has changed, or None for any other event."""
    if (delivery.sender, delivery.event) not in _PULL_EVENTS:
        return None
    body = _parse(delivery.payload)
    fields = (
        "repository.clone_url",
        "repository.ssh_url",
        "project.git_http_url",
        "project.git_ssh_url",
    )
    if not (urls := _urls(_text(body, field) for field in fields)):
        raise MalformedPayload("the payload names no repository; send the host's default payload")
    return Push(urls, None)


def _read_github(body: Any, event: str) -> Push:
    """Gitea and Forgejo copy GitHub's format."""
    ref = _required(body, "ref")
    if event != "push":
        ref = _full_ref(ref, _text(body, "ref_type"))
    return Push(
        _urls(_text(body, f"repository.{kind}_url") for kind in ("clone", "ssh", "html")),
        {ref: _object_id(body, "after")},
        _full_ref(_text(body, "repository.default_branch")),
    )


def _read_gitlab(body: Any, event: str) -> Push | None:
    if event == "System Hook" and _text(body, "event_name") not in ("push", "tag_push"):
        return None
    return Push(
        _urls(
            _text(body, f"{section}.{field}")
            for section in ("project", "repository")
            for field in ("git_http_url", "git_ssh_url", "web_url")
        ),
        {_required(body, "ref"): _object_id(body, "checkout_sha") or _object_id(body, "after")},
        _full_ref(_text(body, "project.default_branch")),
    )


def _read_bitbucket_cloud(body: Any, _event: str) -> Push:
    refs = {}
    for change in _required_list(body, "push.changes"):
        ref = _at(change, "new") or _at(change, "old")
        name = _full_ref(_required(ref, "name"), _text(ref, "type"))
        refs[name] = _object_id(change, "new.target.hash")
    name = _text(body, "repository.full_name")
    urls = [_text(body, "repository.links.html.href"), name and f"https://bitbucket.org/{name}"]
    return Push(_urls(urls), refs)


def _read_bitbucket_data_center(body: Any, _event: str) -> Push:
    refs = {
        _text(change, "ref.id") or _required(change, "refId"): _object_id(change, "toHash")
        for change in _required_list(body, "changes")
    }
    links = _list(body, "repository.links.clone") + _list(body, "repository.links.self")
    urls = _urls(_text(link, "href") for link in links)
    if urls:
        return Push(_urls(each for url in urls for each in _data_center_spellings(url)), refs)
    project, name = _text(body, "repository.project.key"), _text(body, "repository.slug")
    return Push((), refs, path=f"{project}/{name}" if project and name else "")


def _data_center_spellings(url: str) -> list[str]:
    """Data Center gives a repository three paths: for the web, for HTTP and for SSH."""
    if not (found := _DATA_CENTER_URL.fullmatch(url)):
        return [url]
    path = f"{'~' if found['personal'] else ''}{found['owner']}/{found['name']}"
    return [f"{found['root']}/scm/{path}", f"ssh://{found['host']}/{path}"]


def _read_azure_devops(body: Any, _event: str) -> Push | None:
    if _required(body, "eventType") != "git.push":
        return None
    return Push(
        _urls(_text(body, f"resource.repository.{field}") for field in ("remoteUrl", "sshUrl")),
        {
            _required(update, "name"): _object_id(update, "newObjectId")
            for update in _required_list(body, "resource.refUpdates")
        },
        _full_ref(_text(body, "resource.repository.defaultBranch")),
    )


def _read_generic(body: Any, _event: str) -> Push:
    urls = (_required(body, "url"),)
    if _at(body, "ref") is None:
        return Push(urls, None)
    ref, commit = _required(body, "ref"), _object_id(body, "commit")
    # A short name may be a tag's too, but git is asked to show the commit only on a branch.
    return Push(urls, {_full_ref(ref, "tag"): None, _full_ref(ref): commit})


# For each sender, the events that move refs (none listed: the body says), and their reader.
_FORMATS: Mapping[Sender, tuple[tuple[str, ...], Callable[[Any, str], Push | None]]] = {
    Sender.GITHUB: (("push", "create", "delete"), _read_github),
    Sender.GITEA: (("push", "create", "delete"), _read_github),
    Sender.GITLAB: (("Push Hook", "Tag Push Hook", "System Hook"), _read_gitlab),
    Sender.BITBUCKET_CLOUD: (("repo:push",), _read_bitbucket_cloud),
    Sender.BITBUCKET_DATA_CENTER: (("repo:refs_changed",), _read_bitbucket_data_center),
    Sender.AZURE_DEVOPS: ((), _read_azure_devops),
    Sender.GENERIC: ((), _read_generic),
}


def _parse(payload: bytes) -> dict[str, Any]:
    if sum(payload.count(mark) for mark in b",[{") > _MAX_VALUES:
        raise MalformedPayload(f"the payload has more than {_MAX_VALUES:,} values")
    try:
        body = json.loads(payload)
    except (ValueError, RecursionError):
        body = None
    if not isinstance(body, dict):
        raise MalformedPayload("the body must be a JSON object, or a form with one in `payload`")
    return body


def _at(value: Any, path: str) -> Any:
    for name in path.split("."):
        value = value.get(name) if isinstance(value, dict) else None
    return value


def _text(value: Any, path: str) -> str:
    found = _at(value, path)
    return found if isinstance(found, str) and len(found) <= _MAX_TEXT else ""


def _list(value: Any, path: str) -> list[Any]:
    found = _at(value, path)
    return found if isinstance(found, list) else []


def _required(value: Any, path: str) -> str:
    if not (found := _text(value, path)):
        raise MalformedPayload(f"the payload needs `{path}`, as a string")
    return found


def _required_list(value: Any, path: str) -> list[Any]:
    if not isinstance(_at(value, path), list):
        raise MalformedPayload(f"the payload needs `{path}`, as a list")
    return _list(value, path)


def _object_id(value: Any, path: str) -> str | None:
    """Hosts give a deleted ref an id of zeros."""
    found = _text(value, path).lower()
    return found if OBJECT_ID.fullmatch(found) and found.strip("0") else None


def _full_ref(name: str, kind: str = "branch") -> str:
    if not name or name.startswith("refs/"):
        return name
    return (TAGS if kind == "tag" else BRANCHES) + name


def _urls(candidates: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, candidates)))[:_MAX_URLS]
