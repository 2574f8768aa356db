"""The flags of `deploy` that say how a repository is read."""

import base64

import pytest
import trustme

from tests.cli.harness import write
from tests.git.reading import FAR, far
from tests.kube import SECRET
from tests.servers.sshd import KeyPair

URL = "https://git.example.test/shop/functions.git"


@pytest.fixture
def deploy(gitfn):
    def run(line, **options):
        spec = gitfn.json(f"deploy orders --no-wait --runtime python312 {line}", **options)["spec"]
        return spec | spec["source"]["gitRepository"]

    return run


@pytest.mark.parametrize("what", ["--all", "--runtime python312"])
def test_the_hosts_line_is_copied_from_the_users_known_hosts(gitfn, kube, namespace, home, what):
    ours, other = KeyPair.new().public, KeyPair.new().public
    line = f"deploy shop {what} --no-wait --git ssh://git@git.example.test:2222/a --ssh-key key"

    def pinned(known_hosts):
        write(home, {"key": KeyPair.new().private(), ".ssh/known_hosts": known_hosts})
        spec = gitfn.json(line)["spec"]
        name = spec.get("source", spec)["gitRepository"]["auth"]["secretName"]
        data = kube.get(*SECRET, name, namespace)["data"]
        return base64.b64decode(data.get("known_hosts", "")).decode()

    assert pinned(f"bank.test {other}") == ""
    copied = pinned(f"bank.test {other}\r\nlaptop,[*.example.test]:2222 {ours}".encode("utf-16"))
    assert copied == f"[git.example.test]:2222 {ours}\n"
    assert pinned(f"[git.example.test]:2222 {other}") == copied


def test_a_token_goes_over_plain_http_only_to_a_host_that_is_named(offline, repository):
    repository.commit({"handler.py": "main = print"})
    line = f"deploy orders --dry-run --git {far(repository.url)} --token-stdin"
    assert "PlainHTTPRefused" in offline.fails(line, stdin="token")
    assert offline.json(f"{line} --plain-http-host {FAR}", stdin="token")["spec"]["runtime"]
    assert "must be one host" in offline.fails(f"{line} --plain-http-host http://a", code=2)


def test_a_password_for_prometheus_does_not_go_over_plain_http(offline):
    error = offline.fails(f"ui --prometheus http://ann:s3cret@{FAR}:9090", code=2)
    assert f"--plain-http-host {FAR}:9090" in error
    assert "s3cret" not in error


def test_an_option_stays_until_its_flag_removes_it(deploy):
    options = {"tagPrefix": "orders/", "signature": "app", "lfs": True}
    options["verify"] = {"secretName": "signers", "mode": "tag"}
    deploy(f"--git {URL} --ref semver:^1 --tag-prefix orders/ --signature app --lfs")
    deploy("--verify-secret signers")
    assert deploy("--verify-mode tag").items() >= options.items()
    assert deploy("--tag-prefix= --no-lfs --verify-secret=").keys() & options.keys() == {
        "signature"
    }


def test_an_app_replaces_a_token_and_is_known_in_a_secret(deploy, kube, namespace, home):
    trustme.CA().cert_pem.write_to_path(ca_file := home / "ca.crt")
    key = home / "app.pem"
    key.write_bytes(KeyPair.new("rsa").private("TraditionalOpenSSL"))
    deploy(f"--git {URL} --token-stdin", stdin="token")
    auth = deploy(f"--github-app-id 7 --github-app-key {key}")["auth"]
    assert auth["type"] == "githubApp"
    assert deploy(f"--ca-file {ca_file}")["auth"] == auth
    stored = kube.get(*SECRET, auth["secretName"], namespace)["data"]
    assert set(stored) == {"githubAppID", "githubAppPrivateKey", "ca.crt"}
    assert deploy(f"--auth-secret {auth['secretName']}")["auth"] == auth


def test_a_certificate_must_be_its_keys(gitfn, deploy, kube, namespace, home):
    pair = KeyPair.new()
    KeyPair.new().certify(pair, home)
    flags = f"--git git@git.example.test:shop.git --ssh-cert {home}/user-cert.pub --ssh-key"
    auth = deploy(f"{flags} {pair.write(home / 'key')}")["auth"]
    assert "ssh-certificate" in kube.get(*SECRET, auth["secretName"], namespace)["data"]
    refusal = gitfn(f"deploy orders {flags} {KeyPair.new().write(home / 'other')}", code=1)
    assert "for another key" in refusal.stderr
