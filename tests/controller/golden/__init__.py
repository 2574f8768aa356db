"""The pod templates of typical Functions, stored as YAML beside this file.

A change to one makes an upgrade of the controller roll every Function of its kind, so it should be
seen in review. `python -m tests.controller.golden` writes them anew.
"""

from pathlib import Path

import yaml

from reconciler.api.environment import parse_environment
from reconciler.cluster.pod import runtime as pod_runtime
from reconciler.cluster.pod.template import TEMPLATE_HASH, pod_template
from reconciler.cluster.settings import ControllerSettings
from tests.store.harness import function_of, revision_with

FOLDER = Path(__file__).parent
CASES = {
    "python": ("python312", {"handler.py": ""}),
    "python-with-dependencies": ("python312", {"requirements.txt": "demo"}),
    "nodejs-with-dependencies": ("nodejs22", {"package.json": '{"dependencies": {"demo": "1"}}'}),
    "built": ("go", {"main.go": ""}),
}
GO = {
    "apiVersion": "gitfn.dev/v1alpha1",
    "kind": "Environment",
    "metadata": {"name": "go"},
    "spec": {"image": "runtime", "builder": {"image": "builder", "command": ["build"]}},
}


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data):
        return True

    def represent_str(self, data):
        return self.represent_scalar("tag:yaml.org,2002:str", data, "|" if "\n" in data else None)


_Dumper.add_representer(str, _Dumper.represent_str)


def rendered(case):
    name, files = CASES[case]
    function = function_of(runtime=name)
    if name == "go":
        runtime = pod_runtime.from_environment(function, parse_environment(GO))
    else:
        runtime = pod_runtime.built_in(function, name, {name: "runtime"})
    settings = ControllerSettings(store={"url": "http://gitfn"})
    template = pod_template(function, revision_with(files), runtime, settings)
    del template["metadata"]["annotations"][TEMPLATE_HASH]  # it follows from the rest
    return yaml.dump(template, Dumper=_Dumper, sort_keys=False, width=200)


def path_of(case):
    return FOLDER / f"{case}.yaml"
