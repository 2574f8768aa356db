"""A site's refusals and failures, in words that say what to do."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus

from reconciler.api.function.status import NewerFormat
from reconciler.client.errors import ClientError
from reconciler.kube.access import NoCluster
from reconciler.kube.client import ApiError

_LACKING_RIGHT = re.compile(
    r'cannot (?P<verb>\w+) resource "(?P<resource>[^"]+)" in API group "[^"]*"'
    r'( in the namespace "(?P<namespace>[^"]+)")?'
)


@contextmanager
def in_plain_words() -> Iterator[None]:
    """Whatever is foreseen leaves the block as a ClientError."""
    try:
        yield
    except ApiError as error:
        raise ClientError(_explain(error), error.status) from None
    except (NoCluster, NewerFormat) as error:
        raise ClientError(str(error)) from None


def _explain(error: ApiError) -> str:
    message = str(error)
    if error.status == HTTPStatus.UNAUTHORIZED:
        return "The cluster does not accept the kubeconfig's credentials. Sign in again."
    if error.status == HTTPStatus.FORBIDDEN and (lacking := _LACKING_RIGHT.search(message)):
        where = f" in namespace {lacking['namespace']}" if lacking["namespace"] else ""
        right = f"{lacking['verb']} {lacking['resource']}{where}"
        return f"You may not {right}. The cluster says: {message}"
    if error.status == HTTPStatus.NOT_FOUND and "not found" not in message:
        return "This cluster has no Function API. Install gitfn's chart, or check --context."
    if error.status == 0 and (host := re.match(r"cannot reach (\S+):", message)):
        cause = re.search(r"\[(?:Errno -?\d+|SSL: \w+)\] ([^()'\"]+)|(timed out)", message)
        if cause:
            return f"Cannot reach the cluster at {host[1]}: {(cause[1] or cause[2]).strip()}."
    return message
