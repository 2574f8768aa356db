"""Reaching the API server as kubectl does: plugins, impersonation, throttling and lost routes."""

import base64
import contextlib
import datetime
import json
import ssl
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import pytest
import trustme
import yaml
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from reconciler.kube import client
from reconciler.kube.client import ApiError, Kube
from reconciler.kube.kinds import CONFIG_MAP
from tests.git.reading import FAR
from tests.servers.relay import Relay
from tests.waiting import eventually

EXEC = "client.authentication.k8s.io/v1"


@pytest.fixture
def configured(control_plane, home):
    """Writes the administrator's kubeconfig, with changes, and returns its path."""

    def write(*, user=lambda admin: admin, **cluster):
        config = yaml.safe_load(control_plane.kubeconfig.read_text())
        config["clusters"][0]["cluster"] |= cluster
        config["users"][0]["user"] = user(config["users"][0]["user"])
        (home / "config").write_text(yaml.safe_dump(config))
        return str(home / "config")

    return write


def plugin(script, **more):
    command = {"apiVersion": EXEC, "command": "sh", "args": ["-c", script]}
    return lambda _: {"exec": command | more}


def answering(home, **status):
    answer = {"apiVersion": EXEC, "kind": "ExecCredential", "status": status}
    (home / "answer").write_text(json.dumps(answer))
    return plugin("cat answer")


def who(kube):
    review = {"apiVersion": "authentication.k8s.io/v1", "kind": "SelfSubjectReview"}
    path = "/apis/authentication.k8s.io/v1/selfsubjectreviews"
    return kube.request("POST", path, review)["status"]["userInfo"]


def test_a_kubeconfig_can_act_as_someone_else(configured):
    other = {"as": "zoë", "as-uid": "7", "as-groups": ["shop", "mail"]}
    other["as-user-extra"] = {"example.com/team": ["a", "b"]}
    kube = Kube.connect(configured(user=lambda admin: admin | other))

    assert who(kube) == {
        "username": "zoë",
        "uid": "7",
        "groups": ["shop", "mail", "system:authenticated"],
        "extra": {"example.com/team": ["a", "b"]},
    }
    with pytest.raises(ApiError, match=r'"zoë" cannot \w+ resource "pods/portforward"') as caught:
        kube.port_forward("default", "a", 80)
    assert caught.value.is_refusal


@pytest.mark.parametrize(
    ("user", "complaint"),
    [
        (plugin("echo session expired >&2; exit 3"), "'sh' failed: process returned 3. session ex"),
        (plugin("echo hello"), "'sh' failed: failed to decode"),
        (
            plugin("", command="no-such-plugin", installHint="Get it from the wiki."),
            "'no-such-plugin' failed: No such file or directory.\nGet it from the wiki.",
        ),
        (lambda admin: admin | {"as": "a\nb"}, "control character"),
        (lambda admin: admin | {"as": "a", "as-groups": "shop"}, "take lists"),
        (lambda admin: admin | {"client-key-data": "AAAA"}, "cannot read the certificates"),
    ],
)
def test_a_user_that_cannot_sign_in_is_told_why(offline, configured, user, complaint):
    error = offline.fails("get --kubeconfig", configured(user=user))

    assert complaint in error
    assert "ERROR" not in error


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_kubeconfig_is_read_as_windows_saves_it(offline, control_plane, home, encoding):
    text = control_plane.kubeconfig.read_text()
    (home / "config").write_text(f"# für Windows\n{text}", encoding, newline="\r\n")

    assert offline.json("get --kubeconfig config -n none")["items"] == []


def test_a_token_does_not_go_to_a_server_without_tls(offline, configured):
    path = configured(user=lambda _: {"token": "s3cret"}, server=f"http://{FAR}:8001")
    assert f"would go to {FAR} without TLS" in offline.fails(f"get --kubeconfig {path}")


def test_a_plugin_can_give_a_certificate(configured, home):
    def user(admin):
        certificate, key = (
            base64.b64decode(admin[f"client-{part}-data"]).decode()
            for part in ("certificate", "key")
        )
        return answering(home, clientCertificateData=certificate, clientKeyData=key)(admin)

    assert who(Kube.connect(configured(user=user)))["username"] == "admin"


def test_a_plugin_is_asked_again_once_its_token_has_run_out(configured, home):
    user = answering(home, token="first", expirationTimestamp="2020-01-01T00:00:00Z")
    with serving([]) as (url, requests):
        kube = Kube.connect(configured(user=user, server=url))
        answering(home, token="second", expirationTimestamp="2020-01-01T00:00:00Z")
        kube.request("GET", "/")
        (home / "answer").unlink()

        with pytest.raises(ApiError, match="plugin 'sh' failed"):
            kube.request("GET", "/")
    assert [each["Authorization"] for each in requests] == ["Bearer second"]


def test_throttling_is_waited_out_and_then_named(configured, monkeypatch):
    pauses = []
    monkeypatch.setattr(client, "time", SimpleNamespace(sleep=pauses.append))
    with serving(["2", "", None, *"11111", "3600"]) as (url, _):
        kube = Kube.connect(configured(server=url))

        assert kube.request("POST", "/", {}) == {}
        assert pauses == [2, 1]
        for _ in ("too often", "for too long"):
            with pytest.raises(ApiError, match="the cluster is throttling requests"):
                kube.request("GET", "/")
    assert pauses == [2, 1, 1, 1, 1, 1]


def test_a_refusal_tells_that_the_namespace_is_going(control_plane, kube):
    namespace, ours = kube.new_namespace(), Kube.connect(str(control_plane.kubeconfig))
    kube.delete("v1", "Namespace", namespace)

    def refusal():
        try:
            ours.create(CONFIG_MAP, {"metadata": {"generateName": "a", "namespace": namespace}})
        except ApiError as error:
            return error

    assert eventually(refusal).is_namespace_terminating


def test_an_authority_without_key_usage_is_trusted_for_its_own_names_only(configured):
    authority = lax_authority()
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    trust = {"certificate-authority-data": base64.b64encode(authority.cert_pem.bytes()).decode()}
    with serving([], context) as (url, _):
        assert Kube.connect(configured(server=url, **trust)).request("GET", "/") == {}
        for wrong in ({}, trust | {"tls-server-name": "other.example.com"}):
            with pytest.raises(ApiError, match="CERTIFICATE_VERIFY_FAILED"):
                Kube.connect(configured(server=url, **wrong)).request("GET", "/")


def test_a_silent_watch_is_noticed_and_takes_the_idle_connections_with_it(
    control_plane, configured, namespace, monkeypatch
):
    assert client.WATCH_SECONDS + client._WATCH_GRACE_SECONDS < 15
    with Relay(control_plane.port) as relay:
        kube = Kube.connect(configured(server=f"https://127.0.0.1:{relay.server_address[1]}"))
        start = next(kube.pages(CONFIG_MAP, namespace, {}))["metadata"]

        def watch(_=None):
            return list(kube.watch(CONFIG_MAP, namespace, start, seconds=1))

        with ThreadPoolExecutor() as pool:
            list(pool.map(watch, range(4)))  # which leaves several connections idle
        relay.freeze()
        monkeypatch.setattr(client, "_WATCH_GRACE_SECONDS", 0)
        with pytest.raises(ApiError, match="timed out"):
            watch()

        assert kube.fenced(lambda: None).get(CONFIG_MAP, namespace, "absent") is None
        assert len(relay.silenced) == 1
        relay.shutdown()


@contextlib.contextmanager
def serving(retry_afters, tls=None):
    """Answers 429 with each `Retry-After` in turn. For None, and after the last, it answers 200."""
    requests, script = [], iter(retry_afters)

    class Handler(BaseHTTPRequestHandler):
        def answer(self):
            requests.append(self.headers)
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            pause = next(script, None)
            self.send_response_only(200 if pause is None else 429)
            self.send_header("Retry-After", pause)
            self.end_headers()
            self.wfile.write(b"{}")

        do_GET = do_POST = answer  # noqa: N815

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}", requests
        finally:
            server.shutdown()


def lax_authority():
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name.from_rfc4514_string("CN=kubernetes")
    start, end = (datetime.datetime(year, 1, 1, tzinfo=datetime.UTC) for year in (2000, 2100))
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, start, end)
        .add_extension(x509.BasicConstraints(ca=True, path_length=None), critical=True)
        .add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain)
    return trustme.CA.from_pem(certificate.public_bytes(pem), private)
