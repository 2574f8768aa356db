"""Made the samples in `release-0.1.0`. They are never made again: a later release gets its own.

It drives the release through that release's own test servers, so run it in its checkout:

    PYTHONPATH=. .venv/bin/python PATH/record.py FOLDER
"""

import contextlib
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import yaml

from tests.controller.app import BROKEN, App
from tests.e2e.functions import answering, secret, webhook_secret
from tests.kube import CONFIG_MAP, CRON_JOB, DEPLOYMENT, FUNCTION, SECRET, SERVICE, SERVICE_ACCOUNT
from tests.local import harness
from tests.servers.control_plane import ControlPlane
from tests.servers.controller import Controller
from tests.servers.git_http import GitHttpServer
from tests.servers.node import CONTROLLERS, Node, by_compiling
from tests.servers.package_index import PackageIndex
from tests.servers.sshd import SshServer
from tests.waiting import eventually

NAMESPACE = "released"
GIT_HOST = "127.0.0.77"  # where no test listens, so that git is down for good
STORE_URL = "http://gitfn.gitfn-system.svc"
LARGE = random.Random(1).randbytes(3000)


def using_demo(word):
    code = f"import demo\n\nmain = lambda event, context: '{word} ' + demo.version\n"
    return {"handler.py": code, "requirements.txt": "demo\n"}


def record_cluster(out, work, git, ssh, index):
    with ControlPlane(work / "plane") as plane:
        plane.start_controllers(*CONTROLLERS)
        kube = plane.kube
        for kind, name in (("Namespace", NAMESPACE), ("ServiceAccount", "functions")):
            kube.create({"apiVersion": "v1", "kind": kind, "metadata": {"name": name}}, NAMESPACE)
        kube.create(webhook_secret("hook", "hook-token"), NAMESPACE)
        store = {"store__url": STORE_URL, "store__directory": str(out / "store")}
        controller = Controller(plane, work, max_bundle_size=2000, **store)
        with controller, Node(kube, NAMESPACE) as node:

            def start_pod(pod, files):
                if "install" in str(pod["spec"].get("initContainers")) and files:
                    install(kube, pod, Path(tempfile.mkdtemp(dir=work)), controller.url, index)
                return by_compiling(pod, files)

            node.outcome = start_pod
            deploy_all(kube, git.create("cluster"), ssh)
            objects = [
                {"apiVersion": kind[0], "kind": kind[1], **each}
                for kind in (FUNCTION, SECRET, CONFIG_MAP, SERVICE, DEPLOYMENT, CRON_JOB)
                for each in kube.list(*kind, NAMESPACE)
            ]
    for each in objects:
        for field in ("managedFields", "resourceVersion"):
            each["metadata"].pop(field, None)
    (out / "objects.yaml").write_text(yaml.safe_dump_all(objects, width=1000))


def deploy_all(kube, repository, ssh):
    def app(name, repository=repository, **git):
        return App(kube, NAMESPACE, name, repository, rollOn="sourceChange", **git)

    kube.create(secret("key", {"ssh-privatekey": ssh.client_key.private().decode()}), NAMESPACE)
    app("ssh", ssh.create("cluster"), auth={"type": "key", "secretName": "key"}).deploy("one")
    kube.delete(*FUNCTION, "ssh", NAMESPACE)
    kube.delete(*SECRET, "key", NAMESPACE)

    account = {"serviceAccountName": "functions"}
    nightly = [{"name": "nightly", "cron": "0 3 * * *"}]
    orders = app("orders").deploy(using_demo("one"), schedules=nightly, **account)
    orders.roll(using_demo("two"))
    large = app("large").deploy(answering("one") | {"model.bin": LARGE}, **account)
    large.roll("two")
    held = app("held").deploy("one")
    first = held.commit
    held.roll("two")
    held.annotate("gitfn.dev/rollback-to", first)
    held.wait_for_commit(first)
    inline = {"inline": {"source": answering("one", "nodejs22")["handler.js"]}}
    suspended = app("inline").create(inline, "nodejs22")
    suspended.wait_for_condition("Ready")
    suspended.edit(suspend=True)
    suspended.wait_for_condition("Ready", reason="Suspended")
    failed = app("failed").deploy("one")
    failed.push(BROKEN)
    failed.wait_for_condition("Ready", "False")
    failed.wait_for_condition("Running")
    eventually(lambda: len(kube.list(*DEPLOYMENT, NAMESPACE)) == 5)


def install(kube, pod, root, controller_url, index):
    """Runs the pod's init container as a process, with its volumes as folders under `root`."""
    namespace = pod["metadata"]["namespace"]
    (container,) = pod["spec"]["initContainers"]
    mounts = {each["name"]: root / each["mountPath"][1:] for each in container["volumeMounts"]}
    for folder in (*mounts.values(), root / "dev"):
        folder.mkdir(parents=True)
    bound = {"apiVersion": "v1", "kind": "Pod", "name": pod["metadata"]["name"]}
    request = {"spec": {"audiences": ["gitfn.dev/store"], "boundObjectRef": bound}}
    path = kube.path(*SERVICE_ACCOUNT, namespace, "functions", "token")
    (mounts["store-token"] / "token").write_text(
        kube.request("POST", path, request)["status"]["token"]
    )
    (mounts["registry"] / "pip.conf").write_text(index.settings["pip.conf"])
    volumes = {each["name"]: each for each in pod["spec"]["volumes"]}
    (part,) = volumes["bundle"]["projected"]["sources"]
    data = kube.get(*SECRET, part["secret"]["name"], namespace)["data"]["part"]
    subprocess.run(
        ["sh", "-c", "base64 -d >0000"], input=data.encode(), cwd=mounts["bundle"], check=True
    )
    env = {each["name"]: each.get("value", "").replace("$$", "$") for each in container["env"]}
    env = {name: f"{root}{value}" if value[:1] == "/" else value for name, value in env.items()}
    env["GITFN_STORE"] = env["GITFN_STORE"].replace(STORE_URL, controller_url)
    env |= {"PATH": f"{Path(sys.executable).parent}:{os.defpath}"}
    command = [word.replace("$$", "$") for word in container["command"]]
    subprocess.run(command, env=env, cwd=mounts["scratch"], check=True)


def record_laptop(out, work, git, ssh, index):
    repository, over_ssh = git.create("laptop"), ssh.create("laptop")
    repository.commit(using_demo("one"), "Say one")
    over_ssh.commit(harness.saying("one"))
    orders = harness.function("orders", harness.git(repository))
    auth = {"type": "key", "secretName": "key"}
    with contextlib.closing(harness.Laptop(work / "laptop", harness.runtime_libraries())) as laptop:
        laptop.env["HOME"] = str(work)
        run = laptop.run(
            orders,
            harness.function("ssh", harness.git(over_ssh, auth=auth)),
            secret("key", {"ssh-privatekey": ssh.client_key.private().decode()}),
            secret("serverless-package-registry-config", index.settings),
        )
        run.answers("ssh", "one")
        run.answers("orders", "one 1.0.0")
        run.condition("orders", "Ready", "True")
        repository.commit(using_demo("two"), "Say two")
        run.answers("orders", "two 1.0.0")
        run.until(lambda: len(run.status("orders")["history"]) == 2)
        run.stop()
    unwanted = shutil.ignore_patterns("ssh", "lock", ".gitignore")
    shutil.copytree(laptop.state, out / "state", ignore=unwanted)
    (out / "function.json").write_text(json.dumps(orders, indent=2) + "\n")


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as folder,
        GitHttpServer(Path(folder, "git"), GIT_HOST) as git_server,
        SshServer(Path(folder, "ssh")) as ssh_server,
        PackageIndex() as package_index,
    ):
        package_index.publish("1.0.0")
        for name, record in (("cluster", record_cluster), ("laptop", record_laptop)):
            samples = Path(sys.argv[1], name).absolute()
            samples.mkdir(parents=True)
            record(samples, Path(folder), git_server, ssh_server, package_index)
