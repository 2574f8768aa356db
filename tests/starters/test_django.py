"""Django projects run as they are under `gitfn run`, with no handler named."""

import contextlib
import re

import pytest

from tests.local.harness import Laptop, function, git, runtime_libraries, secret
from tests.starters.django_projects import STARTPROJECT, STYLE, WITH_WHITENOISE, wheels


@pytest.fixture
def serve(tmp_path, package_index):
    package_index.add_files(wheels())
    registry = secret("serverless-package-registry-config", package_index.settings)
    with contextlib.closing(Laptop(tmp_path / "laptop", runtime_libraries())) as laptop:
        yield lambda repository: laptop.run(function("shop", git(repository)), registry)


def first_style(run, page):
    """The stylesheet, fetched as a browser would."""
    html = run.call(page)
    assert html.status == 200, html.text
    return run.call(re.search(r'href="([^"]+\.css)"', html.text)[1])


def test_a_new_project_serves_its_admin_with_its_styles(serve, git_server):
    repository = git_server.create("shop/new")
    repository.commit({f"site/{name}": text for name, text in STARTPROJECT.items()})
    repository.commit({"requirements.txt": STARTPROJECT["requirements.txt"]})
    run = serve(repository)

    run.condition("shop", "Ready", "True")

    assert "The install worked" in run.call("/shop/").text
    assert run.call("/shop/admin/").headers["Location"].startswith("/shop/admin/login/")
    style = first_style(run, "/shop/admin/login/")
    assert (style.status, style.headers.get_content_type()) == (200, "text/css")
    status = run.status("shop")
    assert "site/shop.wsgi:application" in status["application"]
    assert "no STATIC_ROOT" in status["build"]


def test_static_files_are_collected_again_when_one_changes(serve, git_server, package_index):
    repository = git_server.create("shop/production")
    repository.commit(WITH_WHITENOISE)
    run = serve(repository)

    run.condition("shop", "Ready", "True")

    style = first_style(run, "/shop/")
    assert style.text == WITH_WHITENOISE[STYLE]
    assert "immutable" in style.headers["Cache-Control"]
    assert "Procfile" in run.status("shop")["application"]

    package_index.requests.clear()
    repository.commit({STYLE: "body { color: plum }\n"})

    run.until(lambda: "plum" in first_style(run, "/shop/").text)
    assert package_index.requests == []
