"""Runs the real Helm on the chart."""

import json
import os
import subprocess
from pathlib import Path

import yaml

from tests.servers.programs import require

ROOT = Path(__file__).parents[2]
CHART = ROOT / "chart"


class HelmError(Exception):
    """The message is what Helm printed."""


def helm(*arguments, values=None, kubeconfig=os.devnull):
    command = [require("helm"), "--kubeconfig", kubeconfig, *arguments]
    if values is not None:
        command += ["--values", "-"]
    result = subprocess.run(
        command, input=json.dumps(values), capture_output=True, text=True, check=False
    )
    if result.returncode:
        raise HelmError(result.stderr)
    return result.stdout


def render(namespace="gitfn-system", upgrading=None, **values):
    """The chart's objects, by kind. `upgrading` is the kubeconfig of a cluster that it may read."""
    flags = ["--is-upgrade", "--dry-run=server", "--take-ownership"] if upgrading else []
    arguments = ["template", "gitfn", CHART, "--namespace", namespace, *flags]
    text = helm(*arguments, values=values, kubeconfig=upgrading or os.devnull)
    objects = {}
    for each in filter(None, yaml.load_all(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))):
        objects.setdefault(each["kind"], []).append(each)
    return objects


def named(objects, kind, name="gitfn"):
    (found,) = [each for each in objects[kind] if each["metadata"]["name"] == name]
    return found


def controller_pod(objects, name="gitfn"):
    return named(objects, "Deployment", name)["spec"]["template"]


def controller_environment(objects, name="gitfn"):
    return environment_of(controller_pod(objects, name))


def environment_of(pod):
    """The variables with fixed values, as the kubelet would hand them to the process."""
    (container,) = pod["spec"]["containers"]
    fixed = [variable for variable in container["env"] if "value" in variable]
    return {variable["name"]: variable["value"].replace("$$", "$") for variable in fixed}
