"""What `eject` writes. tests/e2e builds such projects and calls them."""

import base64
import gzip
import json
import os
import random
import re
from pathlib import Path

import pytest
import yaml

from tests.cli.harness import BUNDLE_LIMIT, documents, manifest
from tests.controller.app import BROKEN
from tests.e2e.functions import answering, secret
from tests.kube import DEPLOYMENT
from tests.servers.git_http import Executable
from tests.waiting import eventually

pytestmark = pytest.mark.usefixtures("live")

# This API server does not fill it in, and a pod that calls the store needs one.
ACCOUNT = {"serviceAccountName": "shop"}


def files_of(folder):
    paths = (path for path in Path(folder).rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in paths}


def objects_of(folder):
    return list(yaml.safe_load_all(Path(folder, "kubernetes.yaml").read_text()))


def test_the_serving_revision_is_written_with_no_ties(gitfn, app, kube, live, git_server):
    kube.create(secret("db", {"url": "CANARY"}), live)
    source = answering("one") | {"requirements.txt": "demo\n", "bin/tool": Executable("#!/bin/sh")}
    app.deploy(
        source,
        **ACCOUNT,
        env=[{"name": "DB", "valueFrom": {"secretKeyRef": {"name": "db", "key": "url"}}}],
        secretMounts=[{"secretName": "db", "mountPath": "/db"}],
        schedules=[{"name": "nightly", "cron": "0 3 * * *"}],
    )
    volumes = {volume["name"]: volume for volume in app.template["spec"]["volumes"]}
    pins = {"versions.gz": base64.b64encode(gzip.compress(b"demo==1.0.0\n")).decode()}
    kube.create(secret(volumes["versions"]["secret"]["secretName"], {}) | {"data": pins}, live)
    app.push(BROKEN)
    gitfn.fails(f"sync {app.name} --wait")
    git_server.stop()

    assert re.search(r"Installed from:? +requirements.txt", gitfn(f"describe {app.name}").stdout)
    gitfn(f"eject {app.name} --dir out --image registry.example.test/orders:1")

    files = files_of("out")
    assert {path: files[f"function/{path}"].decode() for path in source} == source
    assert os.access("out/function/bin/tool", os.X_OK)
    assert files["install/versions"] == b"demo==1.0.0\n"
    assert b"must also hold: Secret db, ServiceAccount shop." in files["README.md"]
    for path, content in files.items():
        assert not any(word in path.encode() + content for word in (b"gitfn", b"CANARY")), path
    elsewhere = kube.new_namespace()
    objects = [kube.create(each, elsewhere, fieldValidation="Strict") for each in objects_of("out")]
    assert [each["kind"] for each in objects] == ["Deployment", "Service", "CronJob"]
    (container,) = objects[0]["spec"]["template"]["spec"]["containers"]
    assert container["image"] == "registry.example.test/orders:1"
    assert "/db" in [mount["mountPath"] for mount in container["volumeMounts"]]
    assert "is not empty" in gitfn.fails(f"eject {app.name} --dir out")


def test_an_edit_that_was_rolled_back_is_left_out(gitfn, app):
    price = {"name": "PRICE", "value": "3"}
    app.deploy(answering("one"), env=[price])
    app.edit(handler="handler.other", env=[price | {"value": "3,50"}], serviceAccountName="other")
    eventually(lambda: len(app.history) == 2)
    app.annotate("gitfn.dev/rollback-to", "previous@1")
    eventually(lambda: app.status["phase"] == "RolledBack")

    gitfn(f"eject {app.name} --dir out")

    files = files_of("out")
    assert b"ENV FUNC_HANDLER=main" in files["Dockerfile"]
    assert b"ServiceAccount" not in files["README.md"]
    assert price in objects_of("out")[0]["spec"]["template"]["spec"]["containers"][0]["env"]


def test_settings_that_do_not_serve_yet_are_not_written(gitfn, app, kube, live):
    app.deploy(answering("one"))
    kube.patch(*DEPLOYMENT, app.deployment()["metadata"]["name"], live, {"spec": {"paused": True}})
    app.edit(env=[{"name": "PRICE", "value": "3"}])
    eventually(lambda: app.status["phase"] == "Starting")

    assert "is changing its settings" in gitfn.fails(f"eject {app.name}")


def test_a_source_in_the_store_is_fetched_from_git_at_the_serving_commit(gitfn, app):
    large = {"handler.py": b"", "model.bin": random.Random(0).randbytes(2 * BUNDLE_LIMIT)}
    app.deploy(large, **ACCOUNT)
    app.push("two")

    assert "fetched from git" in gitfn(f"eject {app.name}").stderr
    assert files_of(f"{app.name}/function") == large


@pytest.mark.parametrize(
    ("runtime", "spec", "lines"),
    [
        ("nodejs24", {}, ["ARG BASE_IMAGE=node:24-slim", "COPY lib/ lib/"]),
        ("nodejs22", {"runtimeImageOverride": "mine"}, ["FROM mine", 'CMD ["npm", "start"]']),
    ],
)
def test_the_image_starts_from_the_runtimes_own(gitfn, app, runtime, spec, lines):
    app.deploy(answering("one", runtime), runtime=runtime, **spec)

    gitfn(f"eject {app.name} --dir out")

    files = files_of("out")
    assert set(lines) <= set(files["Dockerfile"].decode().splitlines())
    assert ("server.mjs" in files) == (not spec)
    assert not any(b"gitfn" in content for content in files.values())


@pytest.mark.parametrize(
    ("runtime", "files", "spec", "link"),
    [
        ("python312", {}, {}, [".", "/kubeless/kubeless"]),
        (
            "nodejs22",
            {"api/package.json": "{}", "api/orders.js": ""},
            {"handler": "api/orders.main"},
            ["..", "/usr/src/app/function/api/function"],
        ),
    ],
)
def test_the_image_has_the_link_that_its_server_could_not_make(
    gitfn, app, runtime, files, spec, link
):
    app.deploy(answering("one", runtime) | files, runtime=runtime, **ACCOUNT, **spec)

    gitfn(f"eject {app.name} --dir out")

    (line,) = (line for line in Path("out/Dockerfile").read_text().splitlines() if "ln -s" in line)
    assert json.loads(line.removeprefix("RUN"))[-2:] == link


def test_a_ready_image_needs_only_manifests(gitfn):
    gitfn("deploy ready --image registry.example.test/ready:1")

    gitfn("eject ready")

    assert set(files_of("ready")) == {"README.md", "kubernetes.yaml"}
    pod = objects_of("ready")[0]["spec"]["template"]["spec"]
    assert pod["containers"][0]["image"] == "registry.example.test/ready:1"


def test_a_function_that_never_served_cannot_be_ejected(gitfn):
    gitfn("apply -f -", stdin=documents(manifest("never", {"inline": {"source": "def main(:"}})))

    assert "is serving nothing yet" in gitfn.fails("eject never")
    assert not Path("never").exists()


def test_a_function_that_has_always_had_no_replicas_is_written(gitfn, app):
    app.push("one")
    app.create(app.source, replicas=0)
    app.wait_for_condition("Ready")

    gitfn(f"eject {app.name} --dir out")

    assert files_of("out/function") == {
        path: code.encode() for path, code in answering("one").items()
    }
