"""Static sites in `gitfn run`: one that is committed, and one that a build makes."""

import contextlib
import json
from urllib.parse import urljoin

import pytest

from tests.local.harness import Laptop, function, git, runtime_libraries

COMMITTED = {
    "index.html": "<a href=docs/>home</a>",
    "docs/index.html": "first",
    "404.html": "lost",
    "function.yaml": "kind: Function\n",
}
# As a bundler's project: the page at the root is the build's input.
BUILT = {
    "package.json": json.dumps({"type": "module", "scripts": {"build": "node build.js"}}),
    ".gitignore": "dist\n",
    "index.html": "<script src=/src/main.js></script>",
    "src/main.js": "first",
    "build.js": """
import fs from 'node:fs';

fs.cpSync('src', 'dist/assets', { recursive: true });
const page = fs.readFileSync('index.html', 'utf8');
fs.writeFileSync('dist/index.html', page.replace('src/', 'assets/'));
""",
}


@pytest.fixture
def serve(tmp_path, git_server):
    with contextlib.closing(Laptop(tmp_path, runtime_libraries())) as laptop:

        def serve(files):
            repository = git_server.create("shop/site")
            repository.commit(files)
            run = laptop.run(function("site", git(repository), "nodejs", signature="static"))
            run.serving("site")
            return run, repository

        yield serve


def test_a_committed_site_rolls_and_only_changed_files_are_sent_again(serve):
    run, repository = serve(COMMITTED)

    location = run.call("/site/docs").headers["Location"]
    assert urljoin("/site/docs", location) == "/site/docs/"
    for path in ("/site/function.yaml", "/site/function/index.html", "/site/missing"):
        assert ((reply := run.call(path)).status, reply.text) == (404, "lost")
    home, docs = (
        {"If-None-Match": run.call(path).headers["ETag"]} for path in ("/site/", "/site/docs/")
    )

    repository.commit({"docs/index.html": "later"})

    run.until(lambda: run.call("/site/docs/", headers=docs).text == "later")
    assert run.call("/site/", headers=home).status == 304


def test_a_built_site_is_served_and_outlasts_a_commit_that_builds_none(serve):
    run, repository = serve(BUILT)

    assert run.call("/site/orders/7").text == "<script src=/assets/main.js></script>"
    assert run.call("/site/src/main.js").status == 404
    repository.commit({"src/main.js": "later"})
    run.answers("site/assets/main.js", "later")

    repository.commit({"build.js": ""})

    run.prints("index.html: Error: it is in none of dist, build")
    assert run.call("/site/assets/main.js").text == "later"
