"""Projects that name no handler, on real pods: found, built and rolled."""

import os
import re

import pytest

from reconciler.projects.layer_key import REGISTRY_SECRET
from tests.e2e.functions import git_source, secret, wait_for
from tests.starters import django_projects, nodejs_projects

PLAIN_URLS = """\
from django.http import HttpResponse
from django.urls import path

urlpatterns = [path("", lambda request: HttpResponse("plain"))]
"""


def stylesheet(function):
    """The text of the one that its page links to."""
    link = re.search(r'href="(.*?)"', function.call().text or "")
    return link and function.call(link[1]).text


def test_django_has_its_static_files_and_a_commit_of_code_installs_nothing(
    deploy, repository, package_index, kube, namespace
):
    package_index.add_files(django_projects.wheels())
    kube.create(secret(REGISTRY_SECRET, package_index.settings), namespace)
    repository.commit(django_projects.WITH_WHITENOISE)
    source = git_source(repository.url)
    shop = deploy(source, name="shop")
    command = ["gunicorn", "--bind=:$(PORT)", "shop.wsgi"]
    own = deploy(source, name="own", command=command)
    for function in (shop, own):
        function.wait_for_condition("Ready")
        wait_for(lambda function=function: "teal" in (stylesheet(function) or ""))
    assert shop.status["application"].startswith("shop.wsgi:application from Procfile")
    assert (shop.status["build"], own.status.get("application")) == ("collectstatic", None)
    package_index.is_down = True

    with shop.load() as load:
        repository.commit({django_projects.STYLE: "body { color: plum }\n"})
        wait_for(lambda: all("plum" in (stylesheet(it) or "") for it in (shop, own)))
        own.edit(build=["python", "manage.py", "no_such_step"])
        own.wait_for_condition("Ready", "False", "BuildFailed")
        settings = django_projects.STARTPROJECT["shop/settings.py"] + "ALLOWED_HOSTS = ['*']\n"
        repository.commit({"shop/settings.py": settings, "shop/urls.py": PLAIN_URLS})
        shop.wait_for_answer("plain")

    assert load.failures == []
    wait_for(lambda: "no STATIC_ROOT" in shop.status["build"])


@pytest.mark.parametrize("name", os.environ.get("E2E_STARTERS", "nest").split())
def test_a_program_that_listens_is_built_sleeps_and_is_rolled_back_for_its_calls(
    deploy, repository, package_index, kube, namespace, name
):
    nodejs_projects.publish_packages(name, package_index)
    kube.create(secret(REGISTRY_SECRET, package_index.settings), namespace)
    files = nodejs_projects.files_of(name)
    first = repository.commit(files)
    source, rollout = git_source(repository.url), {"probation": "2s"}
    shop = deploy(source, runtime="nodejs22", sleepAfter="2s", rollout=rollout)
    shop.wait_for_condition("Ready", reason="Asleep")
    assert shop.status["application"].startswith("the start script of package.json")
    package_index.is_down = True
    assert nodejs_projects.SIGN in shop.call().text

    file, line = nodejs_projects.FAILS_AT[name]
    second = repository.commit({file: files[file] + "\n// Changed.\n"})
    wait_for(lambda: shop.commit == second)
    wait_for(lambda: shop.call("/broken") and shop.status["phase"] == "RolledBack")

    assert f"{file}:{line}" in shop.condition("Ready")["message"]
    assert shop.commit == first
