"""What `deploy` makes of its flags, a checkout and uploaded files."""

import base64
import json
import os
import pty
import subprocess
import termios
import zipfile

import pytest
import trustme

from tests.cli.harness import GITFN, git, write
from tests.e2e.functions import answering, secret
from tests.kube import ENVIRONMENT, FUNCTION, SECRET
from tests.servers.sshd import KeyPair
from tests.waiting import eventually

URL = "https://git.example.test/shop.git"
SSH_URL = "git@git.example.test:shop.git"
OUR_SECRET = "orders-git.example.test-715f2eae"
OUR_SSH_SECRET = "orders-git.example.test-644e26fa"
PYTHON = answering("one")
NODEJS = answering("one", "nodejs22")


@pytest.fixture
def draft(offline):
    """The spec of a new Function, with no cluster."""
    return lambda *flags: offline.json("deploy orders --dry-run", *flags)["spec"]


@pytest.fixture
def deploy(gitfn):
    return lambda line, **options: gitfn.json(f"deploy orders --no-wait {line}", **options)["spec"]


@pytest.fixture
def checkout(home, monkeypatch):
    """On branch `work`, in the folder functions/orders."""
    root = write(home / "shop", {f"functions/orders/{name}": code for name, code in NODEJS.items()})
    git("init", "-qb", "work", root)
    monkeypatch.chdir(root / "functions/orders")
    git("add", ".")
    git("commit", "-qm", "Add orders")
    return root


def test_a_checkout_gives_remote_branch_folder_and_runtime(draft, checkout):
    git("remote", "add", "upstream", SSH_URL)

    assert draft() == {
        "runtime": "nodejs22",
        "source": {
            "gitRepository": {"url": SSH_URL, "reference": "work", "baseDir": "functions/orders"}
        },
    }


def test_a_branch_is_followed_where_it_is_pushed_and_without_the_users_sign_in(draft, checkout):
    git("remote", "add", "origin", "https://other.example.test/fork.git")
    git("remote", "add", "shop", "short:shop.git")
    git("config", "url.https://ann:CANARY@git.example.test/.insteadOf", "short:")
    git("config", "branch.work.remote", "shop")
    git("config", "branch.work.merge", "refs/heads/release/1")

    source = draft()["source"]["gitRepository"]

    assert (source["url"], source["reference"]) == (URL, "release/1")


def test_a_detached_worktree_gives_its_commit(draft, checkout, home, monkeypatch):
    git("remote", "add", "origin", URL)
    git("worktree", "add", "-q", "--detach", home / "linked")
    monkeypatch.chdir(home / "linked")

    source = draft("--dir", "functions/orders")["source"]["gitRepository"]

    assert (source["url"], source["reference"]) == (URL, git("rev-parse", "HEAD"))


def test_a_checkout_without_a_remote_or_a_handler_gets_advice(offline, checkout, monkeypatch):
    assert "has no remote" in offline.fails("deploy orders --dry-run")
    git("remote", "add", "origin", URL)
    monkeypatch.chdir(checkout)

    assert "There is functions/orders/handler.js" in offline.fails("deploy orders --dry-run")


def test_a_function_that_exists_moves_to_a_checkout_only_when_told(deploy, checkout):
    git("remote", "add", "origin", SSH_URL)
    deploy(f"--git {URL} --runtime nodejs24")

    assert deploy("--replicas 2")["source"]["gitRepository"]["url"] == URL
    moved = deploy("--git .")
    assert (moved["source"]["gitRepository"]["url"], moved["runtime"]) == (SSH_URL, "nodejs24")


def test_flags_change_only_what_they_name(deploy):
    deploy(
        f"--git {URL} --ref 1.10 --dir orders --interval 30s --runtime python312 -e A=1 -e B=x=y"
        " -e C= --secret-env D=db/url --mount tls=/tls --schedule 'nightly=0 3 * * *' --profile S"
    )

    spec = deploy("-e A=2 -e C- --mount tls- --handler api.quote --replicas 0")

    assert spec == {
        "runtime": "python312",
        "handler": "api.quote",
        "replicas": 0,
        "env": [
            {"name": "A", "value": "2"},
            {"name": "B", "value": "x=y"},
            {"name": "D", "valueFrom": {"secretKeyRef": {"name": "db", "key": "url"}}},
        ],
        "schedules": [{"name": "nightly", "cron": "0 3 * * *"}],
        "resourceConfiguration": {"function": {"profile": "S"}},
        "source": {
            "gitRepository": {
                "url": URL,
                "reference": "1.10",
                "baseDir": "orders",
                "interval": "30s",
            }
        },
    }


@pytest.mark.parametrize(
    ("flags", "code", "message"),
    [
        ("", 2, "Give --git URL or --from PATH"),
        (f"--git {URL} --image x", 2, "only one of --git and --image"),
        ("--image x --ref main", 2, "--ref is for a Function that comes from git"),
        ("--image x -e A", 2, "must be NAME=VALUE"),
        ("--image x --secret-env A=db", 2, "must be NAME=SECRET/KEY"),
        ("--image x -e FUNC_PORT=1", 1, "spec.env: Following envs are reserved"),
        ("--image x --schedule a=daily", 1, "spec.schedules[0].cron"),
        ("--git git.example.test/shop", 1, "--git must be a URL"),
        ("--git ftp://git.example.test/shop", 1, "InvalidURL: --git url has an unsupported"),
        ("--git https://ann:CANARY@git.example.test/shop", 1, "give it with --token-stdin"),
        ("--git https://CANARY@git.example.test/shop", 1, "Write https://git.example.test/shop,"),
        (f"--git {SSH_URL} --ssh-key key --known-hosts hosts", 1, "no key for git.example.test"),
        (f"--git {SSH_URL} --ssh-key key --known-hosts key.zip", 1, "key.zip has no key for"),
        (f"--git {SSH_URL} --token-stdin", 1, "An SSH URL takes --ssh-key"),
        (f"--git {URL} --ssh-key key", 1, "--ssh-key needs an SSH URL"),
        (f"--git {SSH_URL} --ssh-key key.pub", 1, "key.pub is the public key"),
        (f"--git {SSH_URL} --ssh-key locked", 1, "locked has a passphrase"),
        (f"--git {SSH_URL} --ssh-key handler.py", 1, "handler.py is not a readable private key"),
        (f"--git {URL} --runtime python312 --interval 0s", 1, "interval: must be a duration"),
        ("--from handler.py --runtime nodejs22", 1, "--from holds no handler.js"),
        ("--from . --handler main", 2, "must be like handler.main"),
        ("--from key.zip", 1, "key.zip is not a readable zip"),
    ],
)
def test_a_mistake_is_named_with_its_remedy(offline, home, flags, code, message):
    pair = KeyPair.new()
    locked = pair.private("PKCS8", b"passphrase")
    write(home, {"key": pair.private(), "key.pub": pair.public, "locked": locked, "key.zip": "x"})
    write(home, PYTHON | {"hosts": f"other.example.test {pair.public}"})

    error = offline.fails(f"deploy orders --dry-run {flags}", stdin="CANARY", code=code)

    assert message in error
    assert "CANARY" not in error


def test_a_file_is_the_handler_whatever_its_name(draft, home):
    write(home, {"hello.mjs": "export const main = () => 1;"})

    assert draft("--from", "hello.mjs") == {
        "runtime": "nodejs22",
        "source": {"inline": {"source": "export const main = () => 1;"}},
    }


FOLDER = PYTHON | {"requirements.txt": "demo\n", "lib/ü.py": "", "logo.png": b"\x89PNG\0"}
INLINE = {
    "source": PYTHON["handler.py"],
    "dependencies": "demo\n",
    "files": {"lib/ü.py": ""},
    "binaryFiles": {"logo.png": base64.b64encode(b"\x89PNG\0").decode()},
}


def test_a_folder_is_uploaded_without_what_git_would_ignore(draft, checkout):
    write(checkout, {".gitignore": ".env\n"})
    folder = write(checkout / "tax", FOLDER | {".env": "CANARY", "__pycache__/a.pyc": "x"})

    assert draft("--from", folder)["source"]["inline"] == INLINE


@pytest.mark.parametrize("file", ["shop/.git/info/exclude", "ignored", ".config/git/ignore"])
def test_what_only_this_user_ignores_is_not_uploaded(draft, checkout, home, monkeypatch, file):
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    if file == "ignored":
        git("config", "core.excludesFile", "~/ignored")
    write(home, {file: ".env\n"})
    folder = write(checkout / "tax", FOLDER | {".env": "CANARY"})

    assert draft("--from", folder)["source"]["inline"] == INLINE


def test_a_partial_clone_is_a_checkout_and_an_unknown_format_is_none(draft, offline, checkout):
    git("remote", "add", "origin", URL)
    git("config", "core.repositoryFormatVersion", "1")
    git("config", "extensions.partialClone", "origin")
    assert draft()["source"]["gitRepository"]["url"] == URL

    git("config", "extensions.unheardOf", "true")
    assert "Give --git URL" in offline.fails("deploy orders --dry-run", code=2)
    assert draft("--from", ".")["runtime"] == "nodejs22"


@pytest.mark.parametrize("spelled", ["{}", "orders/{}", "orders\\{}"])
def test_a_zip_is_read_with_or_without_a_folder_around_it(draft, spelled):
    with zipfile.ZipFile("orders.zip", "w") as archive:
        archive.writestr("__MACOSX/._handler.py", "x")
        for name, content in FOLDER.items():
            archive.writestr(spelled.format(name), content)

    assert draft("--from", "orders.zip")["source"]["inline"] == INLINE


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (PYTHON | {"../up.py": "x"}, "'../up.py' must be relative"),
        (PYTHON | {"model.bin": bytes(2**21)}, 'The largest: "model.bin" (2 MiB)'),
        (PYTHON | NODEJS, "suit nodejs22 and python312"),
        ({"handler.py": b"\xff"}, "not UTF-8"),
    ],
)
def test_files_that_cannot_be_uploaded_are_named(offline, files, message):
    with zipfile.ZipFile("orders.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)

    assert message in offline.fails("deploy orders --dry-run --from orders.zip")


def test_an_environment_is_inferred_from_its_extension(gitfn, deploy, kube, namespace, home):
    spec = {"image": "lua", "extensions": [".lua"]}
    metadata = {"name": namespace}
    kube.create(
        {"apiVersion": ENVIRONMENT[0], "kind": "Environment", "metadata": metadata, "spec": spec}
    )
    write(home, {"hello.lua": "return 1"})

    assert deploy("--from hello.lua")["runtime"] == namespace
    assert "did you mean 'nodejs22'" in gitfn.fails("deploy orders --runtime nodjs22")


def test_a_sign_in_stays_with_its_host(deploy):
    auth = {"type": "basic", "secretName": OUR_SECRET}
    deploy(f"--git {URL} --runtime python312 --token-stdin", stdin="token")

    assert (
        deploy("--git https://git.example.test/moved.git")["source"]["gitRepository"]["auth"]
        == auth
    )
    assert "auth" not in deploy("--git https://other.example.test/a.git")["source"]["gitRepository"]


def test_another_scheme_or_port_leaves_the_live_secret_alone(deploy, kube, namespace):
    tokens = {}
    for origin in ("https://h.test:3000", "https://h.test:4000", "http://ann@h.test:4000"):
        spec = deploy(f"--git {origin}/r.git --runtime python312 --token-stdin", stdin=origin)
        tokens[spec["source"]["gitRepository"]["auth"]["secretName"]] = origin

    assert len(tokens) == 3
    for name, token in tokens.items():
        stored = kube.get(*SECRET, name, namespace)["data"]["password"]
        assert base64.b64decode(stored).decode() == token


def test_an_authority_joins_the_token_of_its_own_host_only(gitfn, deploy, kube, namespace, home):
    write(home, {"ca.pem": trustme.CA().cert_pem.bytes(), "not.pem": "x"})
    deploy(f"--git {URL} --runtime python312 --token-stdin", stdin="token")

    deploy("--ca-file ca.pem")
    deploy("--git https://other.example.test/a.git --ca-file ca.pem")

    assert {s["metadata"]["name"]: set(s["data"]) for s in kube.list(*SECRET, namespace)} == {
        OUR_SECRET: {"ca.crt", "password"},
        "orders-other.example.test-64794f77": {"ca.crt"},
    }
    assert "no readable certificate" in gitfn.fails("deploy orders --ca-file not.pem")
    deploy("--auth-secret theirs")
    assert "to Secret theirs instead" in gitfn.fails("deploy orders --ca-file ca.pem")


def test_a_passphrase_is_asked_for_on_a_terminal(gitfn, kube, namespace, home):
    write(home, {"key": KeyPair.new().private("PKCS8", b"CANARY")})
    line = f"deploy orders --git {SSH_URL} --runtime python312 --ssh-key key --no-wait"
    keyboard, terminal = pty.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    command = [GITFN, *line.split()]

    with subprocess.Popen(command, env=gitfn.environment, start_new_session=True, **streams) as run:
        eventually(lambda: not termios.tcgetattr(terminal)[3] & termios.ECHO)
        assert b"Passphrase for key" in os.read(keyboard, 1000)
        os.write(keyboard, b"CANARY\n")

    assert run.returncode == 0
    assert b"CANARY" not in os.read(keyboard, 1000)
    stored = kube.get(*SECRET, OUR_SSH_SECRET, namespace)["data"]["passphrase"]
    assert base64.b64decode(stored) == b"CANARY"
    os.close(keyboard)
    os.close(terminal)


def test_a_printed_manifest_leaves_the_count_to_an_autoscaler(gitfn, deploy):
    deploy("--image nginx --replicas 7")

    assert gitfn.json("deploy orders --dry-run")["spec"] == {"source": {"image": "nginx"}}


def test_a_new_key_keeps_the_known_hosts(deploy, kube, namespace, home):
    first, second = KeyPair.new(), KeyPair.new()
    second_key = second.private()
    write(home, {"first": first.private(), "second": second_key, "hosts": f"*.test {first.public}"})
    deploy(f"--git {SSH_URL} --runtime python312 --ssh-key first --known-hosts hosts")

    deploy("--ssh-key second")

    data = kube.get(*SECRET, OUR_SSH_SECRET, namespace)["data"]
    assert {key: base64.b64decode(value) for key, value in data.items()} == {
        "ssh-privatekey": second_key,
        "known_hosts": f"*.test {first.public}".encode(),
    }


def test_anothers_secret_is_used_but_never_replaced(gitfn, deploy, kube, namespace):
    before = kube.create(secret(OUR_SECRET, {"bearerToken": "theirs"}), namespace)
    flags = f"--git {URL} --runtime python312"

    assert "did not make it" in gitfn.fails(f"deploy orders {flags} --token-stdin", stdin="ours")
    assert kube.get(*FUNCTION, "orders", namespace) is None
    auth = deploy(f"{flags} --auth-secret {OUR_SECRET}")["source"]["gitRepository"]["auth"]
    assert auth == {"type": "bearer", "secretName": OUR_SECRET}
    assert kube.get(*SECRET, OUR_SECRET, namespace) == before


@pytest.mark.parametrize(
    ("files", "runtime", "handler"),
    [
        ({"main.py": "from fastapi import FastAPI\napp = FastAPI()"}, "python312", None),
        (
            {"src/shop/__init__.py": "", "src/shop/app.py": "async def main(event, context): ..."},
            "python312",
            "src/shop/app.main",
        ),
        ({"handler.ts": "export const main = () => 1"}, "nodejs22", None),
        (
            {"main.py": "@functions_framework.http\ndef hello(request): ..."},
            "python312",
            "main.hello",
        ),
        (
            {"src/index.ts": "const app = new Hono(); export default app"},
            "nodejs22",
            "src/index.default",
        ),
        (
            {
                "package.json": '{"main": "./dist/api.js", "scripts": {"build": "tsc"}, '
                '"engines": {"node": "24.x"}}',
                "src/api.ts": "export async function handler() {}",
            },
            "nodejs24",
            "dist/api.handler",
        ),
    ],
)
def test_a_project_gives_its_runtime_and_handler(draft, checkout, files, runtime, handler):
    git("remote", "add", "origin", URL)
    write(checkout / "project", files)

    spec = draft("--dir", "project")

    assert (spec["runtime"], spec.get("handler")) == (runtime, handler)
    assert spec.get("signature") == ("http" if handler == "main.hello" else None)


def test_an_upload_leaves_secrets_out(offline, home):
    key = "-----BEGIN PRIVATE KEY-----\nCANARYCANARYCANARYCANARY\n-----END PRIVATE KEY-----\n"
    private = {".env": "A=CANARY", "deep/.env.local": "A=CANARY", "tls.txt": key}
    private |= {"account.json": json.dumps({"key": key}), ".npmrc": "//host/:_authToken=CANARY"}
    public = {".env.example": "A=", "keys.py": "HEADER = '-----BEGIN PRIVATE KEY-----'"}
    folder = write(home / "upload", PYTHON | private | public)

    done = offline("deploy orders --dry-run -o json --from", str(folder))

    assert "CANARY" not in done.stdout + done.stderr
    assert json.loads(done.stdout)["spec"]["source"]["inline"]["files"] == public
    assert all(word in done.stderr for word in (*private, "--secret-env"))
    write(folder, {"handler.py": f'KEY = """{key}"""'})
    assert "holds a private key" in offline.fails("deploy orders --dry-run --from", str(folder))
