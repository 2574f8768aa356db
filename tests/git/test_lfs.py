"""Git LFS: from Gitea, pushed by the real client, and from a stand-in for its faults."""

import hashlib
import json
import random
import subprocess
import tracemalloc
from pathlib import Path

import pytest

from gitsync import GitError, GitSettings, Snapshot, Source, fetch
from gitsync.content.submodule_grant import SubmoduleGrant
from tests.cli.harness import write
from tests.git.reading import FAR, HostKeys, far, secret
from tests.servers.git_http import GIT_ENVIRONMENT, Executable, Gitlink
from tests.servers.programs import require

MODEL = random.Random(0).randbytes(300_000)


def read(url, base_dir="", auth=None, *, lfs=True, grant=None, **settings):
    login = {"credentials": auth} if auth else {}
    source = Source(url, "main", base_dir, lfs=lfs, submodules=grant, **login)
    try:
        return fetch(
            source, GitSettings(allow_local=True, strict_host_keys=False, **settings), HostKeys()
        )
    except GitError as error:
        return error


def content(snapshot):
    assert isinstance(snapshot, Snapshot), snapshot
    return {file.path: file.content for file in snapshot.files}


@pytest.mark.xdist_group("gitea")
def test_what_the_real_client_pushed_is_read_in_every_way(gitea, tmp_path):
    repo, files = gitea.create(), {"handler.py": b"one", "model.bin": MODEL, "empty.bin": b""}
    write(tmp_path, {f"fn/{name}": data for name, data in files.items()})
    path = f"{Path(require('git-lfs')).parent}:{GIT_ENVIRONMENT['PATH']}"
    signed_in = repo.url.replace("://", f"://{gitea.user}:{gitea.token}@")
    for command in (
        *("init -qb main", "lfs install --local", "lfs track *.bin", "add .", "commit -qm Add"),
        f"push -q {signed_in} main",
    ):
        environment = GIT_ENVIRONMENT | {"PATH": path, "HOME": str(tmp_path)}
        subprocess.run(["git", *command.split()], cwd=tmp_path, env=environment, check=True)

    token = secret("basic", password=gitea.token)
    key = secret("key", identity=repo.add_deploy_key(), known_hosts=gitea.known_hosts)
    under_another_name = repo.url.replace("127.0.0.1", "localhost").removesuffix(".git")
    for url, auth in (
        (repo.url, token),
        (under_another_name, token),
        (repo.ssh_url, key),
        (str(tmp_path), None),
    ):
        assert content(read(url, "fn", auth)) == files
    assert (
        read(repo.url, "fn", token).digest
        == Snapshot.of_folder(tmp_path, GitSettings(), "fn").digest
    )

    refusal = read(repo.url, "fn", token, lfs=False)
    assert refusal.reason == "LFSNotSupported"
    assert "set lfs: true" in str(refusal)
    repo.clone.git("fetch", "-q", tmp_path, "main:main")
    repo.commit({"fn/lost.bin": pointer(b"never pushed")})
    assert read(repo.url, "fn", token).reason == "LFSObjectMissing"


def pointer(data, size=None):
    oid = hashlib.sha256(data).hexdigest()
    return (
        f"version https://git-lfs.github.com/spec/v1\noid sha256:{oid}\nsize {size or len(data)}\n"
    )


class Lfs:
    """The batch API beside a git server, and an object store on another."""

    def __init__(self, git_server, store):
        self.store, self.objects, self.asked = store, {}, []
        self.most, self.status, self.link = 100, 200, f"{store.url}/{{}}?signature=CANARY"
        self.header = lambda http: {"X-Ticket": "ticket"}
        git_server.intercept = store.intercept = self._answer

    def add(self, data):
        self.objects[hashlib.sha256(data).hexdigest()] = data
        return pointer(data)

    def _answer(self, http):
        path = http.path.partition("?")[0]
        if path.startswith("/moved/"):
            return http.reply(307, {"Location": self.store.url + path.removeprefix("/moved")})
        if path[1:] in self.objects:
            return http.reply(200, body=self.objects[path[1:]])
        if not path.endswith("/objects/batch"):
            return False
        oids = [each["oid"] for each in json.loads(http.record.body)["objects"]]
        if len(oids) > self.most:
            return http.reply(413)
        self.asked += [(path, oid) for oid in oids]
        actions = {
            oid: {"href": self.link.format(oid), "header": self.header(http)} for oid in oids
        }
        objects = [{"oid": oid, "actions": {"download": action}} for oid, action in actions.items()]
        return http.reply(self.status, body=json.dumps({"objects": objects}).encode())


@pytest.fixture
def lfs(git_server, another_server, repo):
    lfs = Lfs(git_server, another_server())
    repo.commit({"fn/model": lfs.add(MODEL), "other/model": lfs.add(b"unwanted")})
    return lfs


def test_a_ticket_for_a_download_does_not_go_out_without_tls(lfs, repo):
    lfs.link = far(lfs.link)
    assert read(repo.url, "fn").reason == "PlainHTTPRefused"
    assert lfs.store.connections == 0
    assert content(read(repo.url, "fn", plain_http_hosts=[FAR])) == {"model": MODEL}


def test_only_wanted_files_are_asked_for_in_batches_that_the_server_takes(lfs, repo):
    lfs.most = 2
    small = {f"fn/{number}": Executable(lfs.add(b"%d" % (number % 4))) for number in range(5)}
    repo.commit(small | {"fn/ignored": lfs.add(b"ignored"), ".sourceignore": "ignored"})
    snapshot = read(repo.url, "fn")
    assert content(snapshot) == {"model": MODEL} | {str(n): b"%d" % (n % 4) for n in range(5)}
    assert snapshot.files[0].executable
    assert len(lfs.asked) == 5


@pytest.mark.parametrize("way", ["link", "echo", "redirect", "lfsconfig"])
def test_the_git_credential_reaches_no_other_host(lfs, git_server, repo, way):
    git_server.tokens = {"CANARY"}
    if way == "echo":
        lfs.header = lambda http: {"authorization": http.headers["Authorization"]}
    elif way == "redirect":
        lfs.link = f"{git_server.url}/moved/{{}}"
        lfs.header = lambda http: {"Authorization": http.headers["Authorization"]}
    elif way == "lfsconfig":
        repo.commit({".lfsconfig": f"[lfs]\n\turl = {lfs.store.url}/elsewhere\n"})
    assert content(read(repo.url, "fn", secret("bearer", token="CANARY"))) == {"model": MODEL}
    assert {request.headers["Authorization"] for request in lfs.store.requests} == {None}
    assert (lfs.store.requests[-1].headers["X-Ticket"] == "ticket") == (
        way in {"link", "lfsconfig"}
    )
    assert lfs.asked[0][0].startswith("/elsewhere" if way == "lfsconfig" else "/functions.git/info")


def test_a_grant_also_limits_which_repository_lfsconfig_names(lfs, git_server, repo):
    def naming(repository, *patterns):
        repo.commit({".lfsconfig": f"[lfs]\n\turl = {git_server.url}/{repository}.git/info/lfs\n"})
        return read(repo.url, "fn", grant=SubmoduleGrant(patterns, "allowed.submodules"))

    assert "'hr/pay' is not in allowed.submodules" in str(naming("hr/pay"))
    assert not lfs.asked
    assert content(naming("functions")) == content(naming("hr/pay", "hr/*")) == {"model": MODEL}


def test_limits_and_the_allow_list_apply_before_any_download(lfs, git_server, repo):
    assert read(repo.url, "fn", max_file_size=1000).reason == "FileTooLarge"
    assert read(repo.url, "fn", max_source_size=1000).reason == "SourceTooLarge"
    assert not lfs.asked
    allowed = (f"{git_server.host}:{git_server.port}",)
    assert read(repo.url, "fn", allowed_hosts=allowed).reason == "HostNotAllowed"
    assert not lfs.store.requests


@pytest.mark.parametrize("served", [MODEL[::-1], MODEL[:-1], MODEL + b"more"], ids=range(3))
def test_other_content_is_refused(lfs, repo, served):
    lfs.objects = dict.fromkeys(lfs.objects, served)
    error = read(repo.url, "fn")
    assert error.reason == "LFSObjectCorrupt"
    assert '"model"' in str(error)


@pytest.mark.parametrize(
    ("state", "reason"),
    [
        ({"status": 404}, "LFSUnavailable"),
        ({"status": 401}, "AccessDenied"),
        ({"status": 509}, "RateLimited"),
        ({"status": 503}, "ServerError"),
        ({"objects": {}}, "LFSObjectMissing"),
        ({"link": "file:///CANARY"}, "LFSUnavailable"),
        ({"header": lambda _: ["CANARY"]}, "LFSUnavailable"),
    ],
)
def test_a_failure_is_its_folders_alone_and_passes(lfs, repo, caller, state, reason):
    repo.commit({"plain/handler.py": "one"})
    before = vars(lfs).copy()
    vars(lfs).update(state)
    caller.follow("plain", repo.url, "plain")
    caller.follow("f", repo.url, "other", lfs=True)
    assert "CANARY" not in str(caller.fails("f", reason))
    assert caller.answer("plain").error is None
    vars(lfs).update(before)
    assert caller.sync("f").error is None


def test_a_submodule_has_its_own_endpoint(lfs, git_server, repo):
    library = git_server.create("library").commit({"data": lfs.add(b"theirs")})
    modules = '[submodule "lib"]\npath = lib\nurl = ../library.git\n'
    repo.commit({"lib": Gitlink(library), ".gitmodules": modules})
    assert content(read(repo.url, "lib")) == {"data": b"theirs"}
    assert [path for path, _ in lfs.asked] == ["/library.git/info/lfs/objects/batch"]


def test_an_ssh_server_without_lfs_is_named(ssh_server):
    repo = ssh_server.create("functions")
    repo.commit({"model": pointer(MODEL)})
    key = secret("key", key=ssh_server.client_key.private())
    assert read(repo.url, "", key).reason == "LFSUnavailable"


def test_a_large_file_does_not_pass_through_memory(lfs, repo):
    repo.commit({"large/file": lfs.add(bytes(20 << 20))})
    tracemalloc.start()
    try:
        assert read(repo.url, "large").size == 20 << 20
        assert tracemalloc.get_traced_memory()[1] < 5 << 20
    finally:
        tracemalloc.stop()
