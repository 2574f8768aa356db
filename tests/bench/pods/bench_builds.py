"""A code-only commit to a project with a build, beside that build and a roll with none."""

import json
import re

import pytest

from reconciler.projects.layer_key import REGISTRY_SECRET
from tests.bench.pods import packages
from tests.bench.pods.rolls import ROUNDS, interleaved_medians, seconds_until
from tests.e2e.functions import git_source, secret
from tests.starters import django_projects

# The build times itself, so that its share is that of the same pod in the same round.
TIMED = 'began=$(date +%s%N); "$@"; echo "built in $(($(date +%s%N) - began)) ns"'
SERVER = """require("lodash");
require("date-fns/format");
require("http").createServer((_, reply) => reply.end("{}")).listen(3000);
"""
URLS = """from django.http import HttpResponse
from django.urls import path

urlpatterns = [path("", lambda request: HttpResponse("{}"))]
"""


def typescript(text):
    manifest = {
        "scripts": {"start": "node dist/main.js"},
        "dependencies": packages.NODEJS,
        "devDependencies": packages.TOOLS,
    }
    source = "declare const require: any;\n" + SERVER.format(text)
    files = {"package.json": json.dumps(manifest), "main.ts": source}
    return files | {"dist/main.js": SERVER.format(text)}


def django(text):
    return django_projects.WITH_WHITENOISE | {"shop/urls.py": URLS.format(text)}


PROJECTS = {
    "nodejs22": (typescript, ["tsc", "--outDir", "dist", "main.ts"]),
    "python312": (django, ["python", "manage.py", "collectstatic", "--noinput"]),
}


@pytest.mark.parametrize("runtime", PROJECTS)
def test_a_code_only_commit(
    alone, kube, kubectl, namespace, deploy, git_server, package_index, report, runtime
):
    packages.publish(package_index)
    package_index.add_files(django_projects.wheels())
    kube.create(secret(REGISTRY_SECRET, package_index.settings), namespace)
    files_of, build = PROJECTS[runtime]

    def rolling(name, command):
        repository = git_server.create(name)
        commit = repository.commit(files_of("first"))
        source = git_source(repository.url, interval="1h")
        function = deploy(source, name=name, runtime=runtime, build=command)
        function.wait_until_serving("first", commit)

        def roll(text):
            repository.commit(files_of(text))
            seconds = seconds_until(
                function.address,
                text,
                lambda: function.annotate("gitfn.dev/sync-requested-at", text),
            )
            newest = max(function.pods(), key=lambda pod: pod["metadata"]["creationTimestamp"])
            log = kubectl("logs", newest["metadata"]["name"], "--container", "install")
            return seconds - (int(re.search(r"built in (\d+)", log)[1]) / 1e9 if command else 0)

        return roll

    variants = {
        "built": rolling("built", ["sh", "-c", TIMED, "timed", *build]),
        "unbuilt": rolling("unbuilt", []),
    }
    package_index.requests.clear()

    medians = interleaved_medians(kube, namespace, variants, rounds=max(ROUNDS // 2, 1))

    assert package_index.requests == []
    title = "a roll less its build / a roll with dependencies and no build, s"
    report.ratio(title, medians["built"], medians["unbuilt"], at_most=1.5)
