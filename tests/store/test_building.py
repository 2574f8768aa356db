"""The init container's script with a builder, and its three ways of calling the store."""

import os
import socket
import threading

import pytest

from reconciler.api.environment import Builder
from reconciler.api.runtimes import Layout
from reconciler.cluster.pod.runtime import PodRuntime
from reconciler.store import Item, Slot
from tests.store.harness import OWNER, ControlPort, sha256
from tests.waiting import eventually

each_client = pytest.mark.parametrize("client", ["curl", "python3", "node"])
COPY = 'echo building; cp "$SRC_PKG/code" "$DEPLOY_PKG/$MOD_NAME"; chmod +x "$DEPLOY_PKG"/*'
CODE = os.urandom(3 << 20)


def building(script):
    builder = Builder(image="builder", command=["sh", "-c", script])
    return PodRuntime(image="runtime", builder=builder, layout=Layout(""))


@pytest.fixture
def broken_store():
    """Sends `reply` to each caller, and then says no more; or hangs up, if told to."""
    listener, held = socket.create_server(("127.0.0.1", 0)), []

    def serve(reply, hang_up):
        while True:
            try:
                connection, _ = listener.accept()
            except OSError:
                return
            held.append(connection)
            if connection.recv(1 << 16).startswith(b"GET"):
                connection.sendall(reply)
                if not hang_up:
                    continue
            connection.close()

    def start(reply, *, hang_up=False):
        threading.Thread(target=serve, args=(reply, hang_up), daemon=True).start()
        return f"http://127.0.0.1:{listener.getsockname()[1]}"

    yield start
    listener.shutdown(socket.SHUT_RDWR)
    for each in (listener, *held):
        each.close()


@each_client
def test_a_revision_is_built_once(new_pod, client):
    first = new_pod({"code": CODE}, building(COPY), tools=[client]).run()
    second = new_pod({"code": CODE}, building(COPY), tools=[client]).run()
    changed = new_pod({"code": "new"}, building(COPY), tools=[client]).run()

    assert ["building" in pod.log for pod in (first, second, changed)] == [True, False, True]
    assert [path.name for path in second.folder.iterdir()] == ["handler"]
    assert (second.folder / "handler").read_bytes() == CODE
    assert os.access(second.folder / "handler", os.X_OK)


def test_a_silent_store_holds_up_no_client(new_pod, broken_store):
    url = broken_store(b"")
    pods = [
        new_pod({"code": "x"}, building(COPY), tools=[client], store_url=url).start()
        for client in ("curl", "python3", "node")
    ]

    for pod in pods:
        assert pod.wait().read("handler") == "x"
        assert "Making the layer: the store did not answer" in pod.log


@each_client
def test_half_a_download_is_no_answer(new_pod, broken_store, client):
    url = broken_store(b"HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\nhalf", hang_up=True)

    pod = new_pod({"code": "x"}, building(COPY), tools=[client], store_url=url).run()

    assert pod.read("handler") == "x"
    assert "Making the layer: the store did not answer" in pod.log


def test_an_image_without_a_client_builds_and_says_what_it_lacks(new_pod):
    pod = new_pod({"code": "x"}, building(COPY), tools=[]).run()

    assert pod.read("handler") == "x"
    assert "needs curl, python3 or node" in pod.log


def test_a_layer_that_does_not_unpack_is_made_again(new_pod, port):
    new_pod({"code": CODE}, building(COPY), tools=["curl"]).run()
    (stored,) = port.files()
    stored.write_bytes(stored.read_bytes()[:-100])

    pod = new_pod({"code": CODE}, building(COPY), tools=["curl"]).run()

    assert (pod.folder / "handler").read_bytes() == CODE


@each_client
def test_a_layer_over_the_limit_still_serves(new_pod, tmp_path, port, client):
    with ControlPort(tmp_path / "small", max_layer_size=1024) as small:
        pod = new_pod({"code": CODE}, building(COPY), tools=[client], store_url=small.url)
        small.tenants.callers.update(port.tenants.callers)
        pod.run()

    assert "the limit is 1 KiB" in pod.log
    assert (pod.folder / "handler").read_bytes() == CODE


@pytest.mark.parametrize(
    ("script", "code", "message"),
    [
        ("echo 'main.c:3: expected ;' >&2; exit 65", 65, "main.c:3: expected ;\n"),
        ("printf 'GET http://ci:pw@index/token/a'; exit 3", 3, "GET http://index/...\n"),
        ("true", 1, "the build command wrote nothing to $DEPLOY_PKG\n"),
    ],
)
def test_a_failed_build_passes_on_its_exit_code_and_words(new_pod, port, script, code, message):
    pod = new_pod({"code": "x"}, building(script), tools=["curl"]).run(expected=code)

    assert pod.message == message
    assert port.files() == []


def test_a_second_attempt_starts_clean(new_pod):
    script = 'touch "$DEPLOY_PKG/.half"; [ -f ../../again ] || exit 1; rm "$DEPLOY_PKG/.half"; '
    pod = new_pod({"code": "x"}, building(script + COPY), tools=["curl"]).run(expected=1)
    (pod.folder / "left").touch()
    (pod.root / "again").touch()

    assert [path.name for path in pod.run().folder.iterdir()] == ["handler"]


def test_a_pod_that_is_deleted_stops_building(new_pod):
    pod = new_pod({"code": "x"}, building("echo started; sleep 600"), tools=["curl"]).start()
    eventually(lambda: "started" in pod.log)

    pod.process.terminate()

    pod.wait(expected=143)


def test_a_large_source_is_waited_for(new_pod, port):
    pod = new_pod({"model.bin": CODE}, is_large=True).start()
    eventually(lambda: port.tenants.restored)

    digest = sha256(pod.archive)
    slot = Slot(OWNER, Item.source(digest))
    port.store.put(slot, [pod.archive], size=len(pod.archive), sha256=digest)

    assert (pod.wait().folder / "model.bin").read_bytes() == CODE


def test_a_source_with_other_bytes_is_not_run(new_pod, port):
    pod = new_pod({"handler.py": "reviewed"}, is_large=True)
    other = new_pod({"handler.py": "other"}, is_large=True).archive
    slot = Slot(OWNER, Item.source(sha256(pod.archive)))
    port.store.put(slot, [other], size=len(other), sha256=sha256(other))

    assert pod.run(expected=1).message == "the store sent a damaged source\n"
    assert list(pod.folder.iterdir()) == []
