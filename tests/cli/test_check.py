"""`check`, with no cluster."""

import json
import threading

import pytest
import yaml

from tests.cli.harness import Gitfn, documents, inline, manifest, write
from tests.controller.app import BROKEN
from tests.e2e.functions import answering, git_source, secret
from tests.git.reading import FAR, far
from tests.git.signing import Signing
from tests.kube import ENVIRONMENT, FUNCTION, FUNCTION_SET, SECRET
from tests.local.harness import Laptop, runtime_libraries
from tests.servers.sshd import KeyPair


@pytest.fixture
def offline(home):
    """The runtimes' libraries are in its cache already."""
    return Gitfn(Laptop(home / "laptop", runtime_libraries()).env | {"HOME": home})


@pytest.fixture
def check(offline, home):
    """Returns what was found, by Function."""

    def run(*objects, flags="--no-load", code=0):
        write(home, {"function.yaml": documents(*objects)})
        result = offline(f"check -f function.yaml -o json {flags}", code=code)
        return {each["name"]: each for each in json.loads(result.stdout)["findings"]}

    return run


def test_handlers_are_loaded_and_a_fault_has_its_file_and_line(offline, repository, home):
    commit = repository.commit(answering("one") | {"tax/handler.py": BROKEN["handler.py"]})
    text = documents(
        manifest("orders", git_source(repository.url)),
        manifest("tax", git_source(repository.url, baseDir="tax")),
    )

    result = offline("check -f -", stdin=text, code=1)

    good, bad = result.stdout.splitlines()
    assert good == f"ok    standard input: Function orders: commit {commit[:7]} loads"
    assert bad.startswith("FAIL  standard input: Function tax: ")
    assert "handler.py:2: SyntaxError" in bad
    assert result.stderr == "Error: 1 of 2 failed.\n"


def test_a_worktree_is_checked_without_git_and_without_its_secrets(check, home):
    code = (
        "import os\nassert os.environ['A'] == '$(B) $$'\nassert 'B' not in os.environ\nmain = print"
    )
    write(home, {"orders/handler.py": code, "ci.env": "A='$(B) $$'"})
    env = [
        {"name": name, "valueFrom": {"secretKeyRef": {"name": "db", "key": "k"}}} for name in "AB"
    ]
    auth = {"type": "key", "secretName": "absent"}
    source = git_source("git@git.example.test:shop.git", baseDir="orders", auth=auth)

    found = check(manifest("orders", source, env=env), flags="--worktree . --env-file ci.env")

    assert found["orders"]["message"] == "the worktree loads"
    assert "no value for B:" in found["orders"]["warnings"][0]


def test_each_fault_is_found_and_hides_no_other(check, git_server, repository):
    repository.commit(answering("one"))
    git_server.accounts = {"ann": "CANARY"}

    def private(name, secret_name="right", **fields):
        auth = {"type": "basic", "secretName": secret_name}
        return manifest(name, git_source(repository.url, auth=auth, **fields))

    found = check(
        secret("right", {"username": "ann", "password": "CANARY"}),
        secret("wrong", {"username": "ann", "password": "CANARY2"}),
        private("good"),
        private("password", "wrong"),
        private("secret", "absent"),
        private("reference", reference="mian"),
        private("folder", baseDir="absent"),
        private("typo", intervall="1m"),
        manifest("runtime", inline(), "python39"),
        code=1,
    )

    assert {
        name: each["message"].split(":")[0] for name, each in found.items() if not each["ok"]
    } == {
        "password": "AuthenticationFailed",
        "secret": "SecretNotFound",
        "reference": "ReferenceNotFound",
        "folder": "BaseDirNotFound",
        "typo": "spec.source.gitRepository.intervall",
        "runtime": "RuntimeNotFound",
    }
    assert found["good"]["ok"]
    assert "CANARY" not in str(found)


def test_the_users_known_hosts_are_believed(check, ssh_server, home):
    repository = ssh_server.create("functions")
    repository.commit(answering("one"))
    source = git_source(repository.url, auth={"type": "key", "secretName": "key"})
    objects = (
        secret("key", {"key": ssh_server.client_key.private().decode()}),
        manifest("a", source),
    )
    assert check(*objects, code=1)["a"]["message"].endswith(ssh_server.known_hosts().strip())

    write(home, {".ssh/known_hosts": ssh_server.known_hosts().encode("utf-16")})
    assert check(*objects)["a"]["ok"]

    write(home, {".ssh/known_hosts": ssh_server.known_hosts(KeyPair.new())})

    assert "~/.ssh/known_hosts" in check(*objects, code=1)["a"]["message"]


def test_code_that_came_out_of_a_cluster_is_loaded_only_on_request(check, repository, home):
    code = f"open({str(home / 'ran')!r}, 'w')\nmain = print"
    member = {"a/handler.py": code, "a/function.yaml": documents(manifest("member", {}))}
    repository.commit(member | {"handler.py": code})
    write(home / "checkout", member | {"handler.py": code})
    spec = {"gitRepository": {"url": repository.url}}
    objects = [
        manifest("inline", {"inline": {"source": code}}),
        manifest("git", git_source(repository.url)),
        {
            "apiVersion": FUNCTION_SET[0],
            "kind": "FunctionSet",
            "metadata": {"name": "set"},
            "spec": spec,
        },
    ]
    for each in objects:
        each["metadata"]["uid"] = "4f1c"
    dump = {"apiVersion": "v1", "kind": "List", "items": objects}

    for flags in ("", "--worktree checkout"):
        found = check(dump, flags=flags)
        assert found.keys() == {"inline", "git", "member"}
        assert all("not loaded without --load" in each["message"] for each in found.values())
    assert not (home / "ran").exists()

    assert check(dump, flags="--load --only member")["member"]["message"].endswith(" loads")
    assert (home / "ran").exists()


def test_a_token_goes_over_plain_http_only_to_a_host_that_is_named(check, repository):
    repository.commit(answering("one") | {"a/function.yaml": documents(manifest("member", {}))})
    source = git_source(far(repository.url), auth={"type": "basic", "secretName": "git"})
    objects = [
        secret("git", {"token": "s3cret"}),
        manifest("a", source),
        {
            "apiVersion": FUNCTION_SET[0],
            "kind": "FunctionSet",
            "metadata": {"name": "set"},
            "spec": source,
        },
    ]
    found = check(*objects, code=1)
    assert all(found[name]["message"].startswith("PlainHTTPRefused") for name in ("a", "set"))
    assert check(*objects, flags=f"--no-load --plain-http-host {FAR}").keys() == {"a", "member"}


def test_what_only_a_cluster_can_run_is_said_to_be_untried(check):
    environment = {"apiVersion": ENVIRONMENT[0], "kind": "Environment", "metadata": {"name": "go"}}

    found = check(
        environment | {"spec": {"image": "go"}},
        manifest("image", {"image": "nginx"}),
        manifest("go", inline(), "go"),
        manifest("override", inline(), "nodejs20", runtimeImageOverride="mine"),
        flags="",
    )

    assert found.keys() == {"image", "go", "override"}
    assert all("only a cluster can" in each["message"] for each in found.values())
    assert found["override"]["warnings"] == ["Warning: the runtime nodejs20 is deprecated"]


def test_only_selects_and_nothing_to_check_is_a_failure(check, offline):
    assert list(check(manifest("a", inline()), manifest("b", {}), flags="--no-load --only a")) == [
        "a"
    ]
    assert "no Function c" in offline.fails("check -f function.yaml --only c")
    assert "hold no Function" in offline.fails("check -f -", stdin="")


def test_a_clusters_own_listing_previews_a_migration(offline, kube, git_server, repository):
    commit = repository.commit(answering("one"))
    git_server.accounts = {"ann": "right"}
    source = git_source(repository.url, auth={"type": "basic", "secretName": "git"})
    items = []
    for password in ("right", "wrong"):
        namespace = kube.new_namespace(password)
        kube.create(secret("git", {"username": "ann", "password": password}), namespace)
        kube.create(manifest("orders", source), namespace)
        items += [kube.get(*FUNCTION, "orders", namespace), kube.get(*SECRET, "git", namespace)]
    listing = yaml.safe_dump({"apiVersion": "v1", "kind": "List", "items": items})

    right, wrong = offline("check --no-load -f -", stdin=listing, code=1).stdout.splitlines()

    assert right.endswith(f"/orders: read commit {commit[:7]}")
    assert "Function wrong-" in wrong
    assert "/orders: AuthenticationFailed" in wrong


def test_repositories_are_read_once_each_and_in_parallel(check, git_server, repository):
    names = [f"fn{number}" for number in range(10)]
    repository.commit({f"{name}/handler.py": name for name in names})
    both_asked = threading.Barrier(2, timeout=120)

    def down(http):
        return "/down" in http.path and both_asked.wait() >= 0 and http.reply(404)

    git_server.intercept = down
    failing = {f"down{n}": git_source(f"{git_server.url}/down{n % 2}.git") for n in range(6)}
    working = {name: git_source(repository.url, baseDir=name) for name in names}

    found = check(*(manifest(*each) for each in (failing | working).items()), code=1)

    assert [(name, each["ok"]) for name, each in found.items()] == [
        (name, name in working) for name in failing | working
    ]
    assert len(git_server.requests) == 2 + 4  # a greeting, a listing, the commit and its files


def test_a_signature_is_checked_and_its_signer_named(check, repository, home):
    with Signing() as signing:
        ann, bob = signing.ssh_key("ann"), signing.ssh_key("bob")
        signing.commit(repository, ann, answering("one"))
        objects = [secret(key.name, {"a.sshpub": signing.public(key)}) for key in (ann, bob)]
    objects += [
        manifest(name, git_source(repository.url, verify={"secretName": name}))
        for name in ("ann", "bob", "absent")
    ]

    found = check(*objects, code=1)

    assert "signed by ann (ssh-ed25519 SHA256:" in found["ann"]["message"]
    assert found["bob"]["message"].startswith("SignatureUntrusted")
    assert "no Secret 'absent' to verify with" in found["absent"]["message"]
    write(home / "checkout", answering("one"))
    assert (
        "verify is not checked"
        in check(*objects, flags="--no-load --worktree checkout")["ann"]["warnings"][0]
    )
