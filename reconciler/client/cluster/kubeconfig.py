"""The contexts of a kubeconfig, chosen as kubectl chooses them."""

import os
from dataclasses import dataclass
from pathlib import Path

import yaml

from reconciler.api.validation import nearest
from reconciler.client.errors import ClientError
from reconciler.kube.access import read_kubeconfig_file

_POD_NAMESPACE = Path("/var/run/secrets/kubernetes.io/serviceaccount/namespace")


@dataclass(frozen=True)
class Context:
    """With neither files nor a name, it is the pod that gitfn runs in."""

    files: str | None
    name: str | None
    namespace: str


@dataclass(frozen=True)
class Kubeconfig:
    files: str
    current: str | None
    namespaces: dict[str, str]
    """By context."""

    def context(self, name: str | None) -> Context:
        name = name or self.current
        if name in self.namespaces:
            return Context(self.files, name, self.namespaces[name])
        if not (name or self.namespaces) and "KUBERNETES_SERVICE_HOST" in os.environ:
            is_mounted = _POD_NAMESPACE.exists()
            return Context(None, None, _POD_NAMESPACE.read_text() if is_mounted else "default")
        if not self.namespaces:
            raise ClientError(
                f"{self.files} names no cluster. Set KUBECONFIG or give --kubeconfig; "
                "'gitfn run' serves Functions without a cluster."
            )
        guess = name and nearest(name, self.namespaces)
        hint = f"Did you mean {guess!r}?" if guess else f"It has: {', '.join(self.namespaces)}."
        lacks = f"context {name!r}" if name else "current context; give --context"
        raise ClientError(f"{self.files} has no {lacks}. {hint}")


def read_kubeconfig(path: str | None) -> Kubeconfig:
    files = path or os.environ.get("KUBECONFIG") or str(Path.home() / ".kube" / "config")
    read, current, namespaces = [], None, dict[str, str]()
    for file in filter(None, files.split(os.pathsep)):
        try:
            if config := read_kubeconfig_file(file):
                read.append(file)
                current = current or config.get("current-context")
                for each in config.get("contexts") or []:
                    namespace = each["context"].get("namespace") or "default"
                    namespaces.setdefault(each["name"], namespace)
        except FileNotFoundError:
            continue
        except (yaml.YAMLError, AttributeError, KeyError, TypeError, UnicodeError):
            # YAML's own message would quote the line, and lines here hold credentials.
            raise ClientError(
                f"{file} is not a valid kubeconfig. Try 'kubectl config view'."
            ) from None
    return Kubeconfig(os.pathsep.join(read) or files, current, namespaces)
