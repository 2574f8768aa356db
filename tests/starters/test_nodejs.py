"""Express, Fastify, NestJS and Next.js projects in `gitfn run`, with no handler named."""

import contextlib
import re

import pytest

from tests.local.harness import Laptop, function, git, runtime_libraries, secret, steady_load
from tests.starters.nodejs_projects import ENV, FAILS_AT, SIGN, files_of, publish_packages


@pytest.fixture
def serve(tmp_path, git_server, package_index):
    with contextlib.closing(Laptop(tmp_path, runtime_libraries())) as laptop:
        laptop.env["npm_config_cache"] = str(tmp_path / "npm")

        def serve(name):
            publish_packages(name, package_index)
            repository = git_server.create("shop/web")
            repository.commit(files_of(name))
            registry = secret("serverless-package-registry-config", package_index.settings)
            run = laptop.run(function("shop", git(repository), "nodejs", env=ENV), registry)
            assert SIGN in run.serving("shop").text
            return run, repository

        yield serve


def assert_names_its_failure(run, name):
    file, line = FAILS_AT[name]
    assert run.call("/shop/broken").status == 500

    def last_error():
        return run.call("/shop/metrics?report=calls").json["lastError"]

    assert run.until(last_error) == {"type": "RangeError", "file": file, "line": line}


def test_express_rolls_without_a_failed_call(serve):
    run, repository = serve("express")
    assert run.call("/shop/hours.txt").text == "Nine to five\n"
    assert_names_its_failure(run, "express")

    with steady_load(run, "shop") as replies:
        routes = files_of("express")["routes/index.js"]
        repository.commit({"routes/index.js": routes.replace(SIGN, "Sold out")})
        run.answers("shop", "Sold out")

    assert {status for status, _ in replies} == {200}


def test_fastify(serve):
    run, _ = serve("fastify")

    assert_names_its_failure(run, "fastify")


def test_nest_and_its_shutdown_hooks(serve):
    run, _ = serve("nest")

    assert_names_its_failure(run, "nest")
    run.stop()
    assert "The shop is shut" in run.output


def test_next_and_its_assets(serve):
    run, _ = serve("next")

    script = re.search(r'src="(/_next/static/[^"]+)"', run.call("/shop").text)[1]
    assert run.call(f"/shop{script}").status == 200
    assert run.call("/shop/hours.txt").text == "Nine to five\n"
    assert_names_its_failure(run, "next")
