"""The init container's script, with real pip and npm."""

import gzip
import json
import re
import threading

import pytest

from tests.servers.package_index import TOKEN, wheel_path
from tests.servers.package_tools import publish_tools
from tests.store.harness import sha256
from tests.waiting import eventually

PACKAGE = {"dependencies": {"demo": "*"}}
PROJECTS = {
    "python312": {"requirements.txt": "demo\n"},
    "nodejs22": {"package.json": json.dumps(PACKAGE)},
}
both = pytest.mark.parametrize("runtime", PROJECTS)


def installed(pod):
    (file,) = [*pod.folder.glob(".local/demo.py"), *pod.folder.glob("node_modules/demo/index.js")]
    return re.search(r"[\d.]{5}", file.read_text())[0]


@both
def test_one_install_serves_later_commits_and_outlives_the_store(
    new_pod, port, package_index, runtime
):
    first = new_pod(PROJECTS[runtime] | {"code": "one", "dropped": ""}, runtime).run()
    assert installed(first) == "1.0.0"
    package_index.publish("2.0.0")
    package_index.requests.clear()

    second = new_pod(PROJECTS[runtime] | {"code": "two"}, runtime).run()
    assert (installed(second), second.read("code")) == ("1.0.0", "two")
    assert not (second.folder / "dropped").exists()
    assert package_index.requests == []

    kept = [gzip.decompress(each) for each in port.tenants.versions.values()]
    kept += [gzip.decompress(file.read_bytes()) for file in port.files()]
    kept += [file.read_bytes() for file in first.folder.rglob("*") if file.is_file()]
    assert not any(TOKEN.encode() in content for content in [*kept, first.log.encode()])
    assert list(first.scratch.iterdir()) == []

    port.wipe()
    third = new_pod(PROJECTS[runtime], runtime).run()
    assert installed(third) == "1.0.0"
    assert package_index.requests != []
    assert len(port.files()) == 1


@both
def test_a_pod_that_resolved_too_late_takes_the_first_versions(
    new_pod, port, package_index, runtime
):
    early, late = new_pod(PROJECTS[runtime], runtime), new_pod(PROJECTS[runtime], runtime)
    early.run()
    port.wipe()
    package_index.publish("2.0.0")

    assert installed(late.run()) == "1.0.0"
    assert any("2.0.0" in path for path in package_index.requests)


def test_replicas_that_start_together_install_once(new_pod, port, package_index):
    first, second = new_pod(PROJECTS["python312"]), new_pod(PROJECTS["python312"])
    port.tenants.preparing = {first.root.name}
    go_on = threading.Event()
    package_index.before_answer = lambda _: go_on.wait(120)

    first.start()
    eventually(lambda: package_index.requests)
    second.start()
    eventually(lambda: "Waiting for another pod" in second.log)
    go_on.set()

    assert installed(first.wait()) == installed(second.wait()) == "1.0.0"
    assert package_index.requests.count(wheel_path("1.0.0")) == 1


def test_hashes_in_requirements_are_honoured_again_after_the_store_is_lost(
    new_pod, port, package_index
):
    package_index.publish("2.0.0")
    digest = sha256(package_index.files[wheel_path("1.0.0")])
    files = {
        "requirements.txt": "-r a/lock.txt",
        "a/lock.txt": f"demo==1.0.0 --hash=sha256:{digest}",
    }
    assert installed(new_pod(files).run()) == "1.0.0"

    port.wipe()
    assert installed(new_pod(files).run()) == "1.0.0"


def test_a_committed_npm_lock_is_honoured(new_pod, package_index):
    package_index.publish("2.0.0")
    packages = {"": PACKAGE, "node_modules/demo": {"version": "1.0.0"}}
    lock = json.dumps({"lockfileVersion": 3, "packages": packages})

    pod = new_pod(PROJECTS["nodejs22"] | {"package-lock.json": lock}, "nodejs22").run()

    assert installed(pod) == "1.0.0"


def test_what_an_install_script_does_to_the_source_reaches_every_pod(new_pod):
    scripts = {"postinstall": "echo generated >>code && echo $FLAVOUR >.made"}
    files = {"package.json": json.dumps({"scripts": scripts}), "code": "committed\n"}
    env = [{"name": "FLAVOUR", "value": "mint"}]
    new_pod(files, "nodejs22", env=env).run()

    pod = new_pod(files, "nodejs22", tools=["node"], env=env).run()

    assert (pod.read("code"), pod.read(".made")) == ("committed\ngenerated\n", "mint\n")


def test_an_index_is_reached_through_a_proxy(new_pod, package_index):
    package_index.is_private = False
    pod = new_pod(
        PROJECTS["python312"],
        env=[{"name": "http_proxy", "value": f"http://{package_index.address}"}],
    )
    closed = "127.0.0.1:1"
    pod.mount("registry", {"pip.conf": f"[global]\nindex-url = http://{closed}/simple\n"})

    assert installed(pod.run()) == "1.0.0"
    assert "The layer is in the store" in pod.log
    assert {"/store/" in path for path in package_index.requests} == {False}


@pytest.mark.parametrize(
    ("runtime", "files", "cause"),
    [
        ("python312", {"requirements.txt": "absent\n"}, r"^pip install failed: .*absent"),
        (
            "python312",
            {"requirements.txt": "demo @ http://ci:TOKEN@ADDRESS/demo-9-py3-none-any.whl"},
            r"^pip install failed: .*404",
        ),
        (
            "nodejs22",
            {"package.json": '{"dependencies": {"absent": "1"}}'},
            r"(?s)^npm install failed: .*404.*absent",
        ),
    ],
)
def test_a_failed_install_says_why(new_pod, port, package_index, runtime, files, cause):
    files = {
        path: text.replace("TOKEN", TOKEN).replace("ADDRESS", package_index.address)
        for path, text in files.items()
    }
    pod = new_pod(files, runtime).run(expected=1)

    assert re.search(cause, pod.message), pod.message
    assert TOKEN not in pod.message + pod.log
    assert (port.files(), port.tenants.versions) == ([], {})


def test_without_a_store_each_pod_installs(new_pod, port):
    pod = new_pod(PROJECTS["python312"], store_url="").run()

    assert installed(pod) == "1.0.0"
    assert port.files() == []


def test_an_image_without_uv_takes_it_from_the_index(new_pod, port, package_index):
    publish_tools(package_index)
    files = {"pyproject.toml": '[project]\nname = "fn"\nversion = "1"\ndependencies = ["demo"]'}
    assert installed(new_pod(files).run()) == "1.0.0"

    assert any(path.startswith("/uv-") for path in package_index.requests)
    assert [gzip.decompress(each) for each in port.tenants.versions.values()] == [b"demo==1.0.0\n"]


def test_the_source_in_a_stored_layer_has_the_date_of_its_unpacking(new_pod):
    scripts = {"postinstall": "touch -d 2001-01-01 page.txt"}
    files = {"package.json": json.dumps({"scripts": scripts}), "page.txt": "one"}
    earlier = new_pod(files, "nodejs22").run()

    pod = new_pod(files, "nodejs22").run()

    assert "Took the layer" in pod.log
    assert (pod.folder / "page.txt").stat().st_mtime > (earlier.folder / "page.txt").stat().st_mtime
