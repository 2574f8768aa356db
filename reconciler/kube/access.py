"""Where the API server is and who is asking, from a kubeconfig or the pod's ServiceAccount."""

import base64
import os
import ssl
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

import yaml
from kubernetes import client, config
from kubernetes.config import dateutil, exec_provider, kube_config

from auth.text import decode_text
from reconciler.api.model import Json


class NoCluster(Exception):
    """Nothing says where the cluster is, or how to sign in to it."""


class Access:
    def __init__(self, kubeconfig: str | None = None, context: str | None = None) -> None:
        """Use the named kubeconfig, else KUBECONFIG, else the pod's account, else the default."""
        self.configuration: Any = client.Configuration()
        self._impersonation: list[tuple[str, str]] = []
        kubeconfig = kubeconfig or os.environ.get("KUBECONFIG")
        try:
            if not (kubeconfig or context) and "KUBERNETES_SERVICE_HOST" in os.environ:
                config.load_incluster_config(self.configuration)
                self.configuration.proxy = None  # the proxy variables are meant for git
            else:
                loader = _Loader(kubeconfig or config.KUBE_CONFIG_DEFAULT_LOCATION, context)
                loader.load_and_set(self.configuration)
                self._impersonation = list(_impersonation(loader.user))
        except config.ConfigException as error:
            raise NoCluster(f"cannot find a cluster: {error} Set KUBECONFIG.") from None
        if self.host.lower().startswith("http:") and self._token():
            _refuse_token_in_clear(self.host)

    @property
    def host(self) -> str:
        return str(self.configuration.host)

    def headers(self) -> list[tuple[str, str]]:
        """Renews a token that has run out. Raises NoCluster if it cannot."""
        signed = [("Authorization", token)] if (token := self._token()) else []
        return [("User-Agent", "gitfn"), *signed, *self._impersonation]

    def _token(self) -> str:
        return str(self.configuration.get_api_key_with_prefix("BearerToken") or "")

    def tls_context(self) -> ssl.SSLContext:
        """Checks chain and name as kubectl does.

        Python's default context is strict from 3.13 on, and refuses many clusters' authorities.
        """
        configuration, context = self.configuration, ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
        try:
            if not configuration.verify_ssl:
                context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
            elif configuration.ssl_ca_cert:
                context.load_verify_locations(configuration.ssl_ca_cert)
            else:
                context.load_default_certs()
            if configuration.cert_file:
                context.load_cert_chain(configuration.cert_file, configuration.key_file)
        except OSError as error:
            raise NoCluster(
                f"cannot read the certificates or the key for {self.host}: {error.strerror}. "
                "Get a new kubeconfig."
            ) from None
        return context


def _refuse_token_in_clear(server: str) -> None:
    from gitsync.network.plain_http import unsafe_hop
    from gitsync.urls import GitUrl

    host = urlsplit(server).hostname or ""
    if unsafe_hop(GitUrl("http", host, 80, ""), None, ()):
        raise NoCluster(
            f"the kubeconfig's credential would go to {host} without TLS. "
            "Give the server as https://, or leave out the user."
        )


def read_kubeconfig_file(path: str) -> Any:
    return yaml.safe_load(decode_text(Path(path).expanduser().read_bytes()))


class _Merger(kube_config.KubeConfigMerger):  # type: ignore[misc]
    """The library reads only the locale's encoding, and PowerShell's `>` writes UTF-16."""

    config_merged: Any

    def load_config(self, path: str) -> None:
        content = self.config_files[path] = read_kubeconfig_file(path) or {}
        sections = ("clusters", "contexts", "users")
        if self.config_merged is None:
            empty: Json = {section: [] for section in sections}
            self.config_merged = kube_config.ConfigNode(path, empty, path)
        for section in sections:
            self._merge(section, content.get(section) or [], path)
        if current := content.get("current-context"):
            self.config_merged.value.setdefault("current-context", current)


class _Loader(kube_config.KubeConfigLoader):  # type: ignore[misc]
    """The library only logs a plugin's failure, and goes on with no credentials."""

    def __init__(self, files: str, context: str | None) -> None:
        merged = _Merger(files)
        super().__init__(
            merged.config, context, config_base_path=None, config_persister=merged.save_changes
        )

    @property
    def user(self) -> Json:
        return dict(self._user.value) if self._user else {}

    def _load_from_exec_plugin(self) -> bool:
        if not (plugin := self.user.get("exec")):
            return False
        folder = self._get_base_path(self._cluster.path)
        try:
            answer = exec_provider.ExecProvider(self._user["exec"], folder, self._cluster).run()
        except OSError as error:
            hint = plugin.get("installHint") or "Install it, or correct the kubeconfig."
            raise _failed(plugin, f"{error.strerror}.\n{hint.strip()}") from None
        except config.ConfigException as error:
            raise _failed(plugin, str(error).removeprefix("exec: ")) from None
        except AttributeError:  # on a terminal, the library trips over the error that it let by
            raise _failed(plugin, "see what it printed.") from None
        if answer.get("token"):
            self.token = f"Bearer {answer['token']}"
        elif answer.get("clientCertificateData") and answer.get("clientKeyData"):
            self.cert_file, self.key_file = (
                kube_config.FileOrData({"pem-data": _encoded(answer[key])}, "pem").as_file()
                for key in ("clientCertificateData", "clientKeyData")
            )
        else:
            raise _failed(plugin, "it gave neither a token nor a certificate with its key.")
        if expiry := answer.get("expirationTimestamp"):
            self.expiry = dateutil.parse_rfc3339(expiry)
        return True


def _encoded(pem: str) -> str:
    return base64.b64encode(pem.encode()).decode()


def _failed(plugin: Json, cause: str) -> NoCluster:
    return NoCluster(f"The kubeconfig's sign-in plugin {plugin.get('command')!r} failed: {cause}")


def _impersonation(user: Json) -> Iterator[tuple[str, str]]:
    wanted = {
        "User": [user.get("as")],
        "Uid": [user.get("as-uid")],
        "Group": user.get("as-groups"),
    }
    for key, values in (user.get("as-user-extra") or {}).items():
        wanted[f"Extra-{quote(key, safe='')}"] = values
    for name, values in wanted.items():
        if not isinstance(values or [], list):
            raise NoCluster("In the kubeconfig, as-groups and as-user-extra take lists.")
        for value in map(str, filter(None, values or [])):
            if not value.isprintable():
                raise NoCluster("In the kubeconfig, a name to act as holds a control character.")
            yield f"Impersonate-{name}", value
