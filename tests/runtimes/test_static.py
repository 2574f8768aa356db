"""`signature: static`."""

import json
import os
from urllib.parse import quote, urljoin

import pytest

from tests.runtimes.harness import Server
from tests.runtimes.test_call_report import report
from tests.waiting import eventually

BROWSER = {"Accept": "text/html,*/*;q=0.8"}
SECRET = "apiVersion: v1\nkind: Secret\nstringData: {password: PRIVATE}\n"
MAC = "ENC[AES256_GCM,data:PRIVATE,iv:a,tag:b,type:str]"
PUBLIC = {
    "index.html": "<script src=app.js></script>home",
    "404.html": "lost",
    "app.js": "0123456789",
    "style.css": "",
    "about.html": "about",
    "about/team.html": "team",
    "docs/index.html": "docs",
    "é %41?#/index.html": "odd",
    "api/function/index.html": "a folder of that name",
    "openapi.yaml": "openapi: 3.1.0\nspec: {kind: SecretSanta}\n",
    "symbols.json": json.dumps([{"kind": "Function", "name": "add"}]),
    "search.json": json.dumps({"text": f'{SECRET} "kind": "Secret", "spec": "mac": "{MAC}"'}),
    "sops.html": f"<pre>\nmac: {MAC}\n</pre>",
}
PRIVATE = {
    ".env": "PRIVATE",
    ".git/config": "PRIVATE",
    "docs/.draft.html": "PRIVATE",
    "node_modules/a/index.html": "PRIVATE",
    "docs/node_modules/a.js": "PRIVATE",
    "function.yaml": "PRIVATE",
    "function.prod.yml": "PRIVATE",
    "docs/Function.YAML": "PRIVATE",
    "package.json": "{}",
    "package-lock.json": "{}",
    "pnpm-lock.yaml": "PRIVATE",
    "yarn.lock": "PRIVATE",
    "Procfile": "PRIVATE",
    "prod.env": "PRIVATE",
    "deploy/all.yaml": f"kind: ConfigMap\n---\n{SECRET}".replace("\n", "\r\n"),
    "deploy/short.yml": "\ufeffkind: 'Function' # PRIVATE\nspec: {}\n",
    "deploy/set.yaml.bak": "{apiVersion: gitfn.dev/v1alpha1, kind: FunctionSet}",
    "deploy/template.yaml": "{{- if .on }}\n" + SECRET,
    "deploy/long.yaml": "apiVersion: v1\n" + "# padding\n" * 6552 + "kind: Secret\n",
    "deploy/list.json": json.dumps({"apiVersion": "v1", "items": [{"kind": "Secret"}]}),
    "secrets.sops.yaml": "PRIVATE",
    "vault.yaml": f"a: b\nsops:\n    mac: {MAC}\n",
    "vault.bin": json.dumps({"data": "a", "sops": {"mac": MAC}}),
    "vault": f"A=b\nsops_mac={MAC}\n",
    "vault.ini": f"[sops]\nmac        = {MAC}\n",
}
PRIVATE_LINKS = {
    "function": ".",
    "outside.txt": "../outside.txt",
    "up": "..",
    "env.txt": ".env",
    "manifest.txt": "deploy/all.yaml",
    "libraries": "node_modules",
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The Function's own folder, which holds the project too."""
    folder = tmp_path_factory.mktemp(".hidden")
    with Server("nodejs", folder, PUBLIC | PRIVATE, FUNC_SIGNATURE="static") as server:
        source = folder / "function"
        (folder / "outside.txt").write_text("PRIVATE")
        (source / "deploy" / "utf-16.yaml").write_text(SECRET, "utf-16")
        for name, target in (PRIVATE_LINKS | {"latest": "docs", "loop": "loop"}).items():
            (source / name).symlink_to(target)
        yield server


@pytest.fixture
def start_site(start):
    def start_site(files, folder="", **variables):
        variables |= {"FUNC_SIGNATURE": "static", "FUNC_STATIC_FOLDER": folder}
        return start("nodejs", files, **variables)

    return start_site


def test_every_public_file_is_served(site):
    assert {name: site.call(f"/{quote(name)}?v=1").text for name in PUBLIC} == PUBLIC


@pytest.mark.parametrize(
    ("path", "status", "kind", "text"),
    [
        ("/", 200, "text/html", PUBLIC["index.html"]),
        ("/docs/", 200, "text/html", "docs"),
        ("/latest/", 200, "text/html", "docs"),
        ("/about", 200, "text/html", "about"),
        ("/app.js", 200, "text/javascript", "0123456789"),
        ("/style.css", 200, "text/css", ""),
        ("/orders/7", 404, "text/html", "lost"),
        ("/deploy/", 404, "text/html", "lost"),
        ("/app.js/", 404, "text/html", "lost"),
        ("/loop", 404, "text/html", "lost"),
        pytest.param("/" + "a" * 5000, 404, "text/html", "lost", id="a long name"),
        ("/%ff", 400, "text/plain", "The path is malformed"),
        ("/a%00", 400, "text/plain", "The path is malformed"),
    ],
)
def test_what_a_path_leads_to(site, path, status, kind, text):
    reply, head = site.call(path, headers=BROWSER), site.call(path, "HEAD", headers=BROWSER)

    assert (reply.status, reply.headers.get_content_type(), reply.text) == (status, kind, text)
    assert (head.status, head.headers["Content-Length"]) == (status, str(len(text)))
    assert reply.headers["Cache-Control"] == "no-cache"


@pytest.mark.parametrize(
    ("path", "target"),
    [
        ("/docs?a=1", "/docs/?a=1"),
        ("/about/", "/about"),
        (quote("/é %41?#"), quote("/é %41?#/")),
    ],
)
def test_a_redirect_keeps_the_host_and_any_prefix(site, path, target):
    reply = site.call(path)

    assert (reply.status, reply.headers["Cache-Control"]) == (301, "no-cache")
    base = "https://example.com/site"
    assert urljoin(base + path, reply.headers["Location"]) == base + target


def test_nothing_private_is_served_by_any_spelling(site):
    names = [*PRIVATE, "deploy/utf-16.yaml", "outside.txt", "env.txt", "manifest.txt"]
    names += ["function/index.html", "function/", "up/outside.txt", "libraries/a/", "../server.mjs"]

    def spellings(name):
        encoded = "".join(f"%{byte:02x}" for byte in name.encode())
        yield from (f"/{name}", f"//{name}", f"/{name}/", f"/{name}/.", f"/{name}?a.html")
        yield from (
            f"/./{name}",
            f"/docs/../{name}",
            f"/docs/%2e%2e/{name}",
            f"/up/function/{name}",
        )
        yield from (f"/{encoded}", f"/{encoded.replace('%2f', '/')}", f"/{name.upper()}")
        yield from (f"/docs\\..\\{name}", f"/{name}%00.html", f"http://127.0.0.1/{name}")

    paths = [path for name in names for path in spellings(name)]

    assert [path for path in paths if site.call(path).status not in (400, 404)] == []
    site.says("deploy/all.yaml is not served, since it is a manifest")
    site.says("vault.bin is not served, since it is a SOPS file")


def test_ranges_and_methods(site):
    def get(**headers):
        reply = site.call("/app.js", headers={k.replace("_", "-"): v for k, v in headers.items()})
        return reply.status, reply.headers["Content-Range"], reply.text

    etag = site.call("/app.js").headers["ETag"]

    assert get(Range="bytes=2-4") == (206, "bytes 2-4/10", "234")
    assert get(Range="bytes=-2", If_Range=etag) == (206, "bytes 8-9/10", "89")
    assert get(Range="bytes=-2", If_Range='"older"') == (200, None, "0123456789")
    assert get(Range="bytes=10-") == (416, "bytes */10", "Range Not Satisfiable")
    assert get(If_Match='"older"') == (412, None, "Precondition Failed")
    assert site.call("/missing", headers={"Range": "bytes=0-1"}).text == "lost"
    refused = site.call("/", "POST", "a")
    assert (refused.status, refused.headers["Allow"]) == (405, "GET, HEAD")
    eventually(lambda: report(site)["inFlight"] == 0)
    assert report(site)["failed"] == 0


def test_validators_follow_the_bytes_and_not_the_date(start_site):
    old = start_site({"index.html": "old", "app.js": "same"})
    new = start_site({"index.html": "new", "app.js": "same"})
    for server, name, date in [(old, "index.html", 1), (new, "index.html", 1), (new, "app.js", 2)]:
        os.utime(server.folder / "function" / name, (date, date))

    def revalidate(path):
        cached = old.call(path).headers
        assert "Last-Modified" not in cached
        reply = new.call(path, headers={"If-None-Match": cached["ETag"]})
        return reply.status, reply.text

    assert revalidate("/") == (200, "new")
    assert revalidate("/app.js") == (304, "")
    for header in ("If-Modified-Since", "If-Unmodified-Since"):
        assert new.call("/", headers={header: "Fri, 01 Jan 2100 00:00:00 GMT"}).text == "new"


@pytest.mark.parametrize(
    ("files", "page"),
    [
        ({"index.html": "<script>app</script>"}, "<script>app</script>"),
        ({"index.html": "home", "200.html": "app", "404.html": "lost"}, "app"),
        ({"index.html": "no script"}, None),
    ],
    ids=["an application", "200.html", "plain pages"],
)
def test_an_application_gets_its_own_routes_and_no_missing_file(start_site, files, page):
    server = start_site(files)

    def get(path, headers):
        reply = server.call(path, headers=headers)
        assert reply.status in (200, 404)
        return reply.text if reply.status == 200 else None

    assert get("/orders/7", {}) == get("/users/a.b", BROWSER) == page
    assert get("/assets/old.js", {"Accept": "*/*"}) is None
    assert get("/api/orders", {"Accept": "application/json"}) is None
    assert get("/.env", BROWSER) is None


def test_the_first_usual_folder_with_an_index_is_served(start_site):
    files = {"dist/a.js": "", "out/index.html": "out", "out/package.json": "{}", "a.txt": ""}
    server = start_site(files | {"public/index.html": "public", "index.html": "own"})

    assert server.call("/").text == "out"
    assert server.call("/package.json").text == "{}"
    assert server.call("/a.txt").status == server.call("/../a.txt").status == 404


def test_a_named_folder_is_below_the_functions_own_and_may_be_hidden(start_site):
    files = {"web/.output/public/a.txt": "a", "web/dist/index.html": "dist"}
    server = start_site(files, ".output/public", HANDLER_PATH="./function/web/handler.js")

    assert server.call("/a.txt").text == "a"
    assert server.call("/").status == 404


@pytest.mark.parametrize(
    ("folder", "line"),
    [
        ("", "index.html: Error: it is in none of dist, build, out, _site, public and the"),
        ("dist", "dist: Error: the source has no such folder; check baseDir, spec.handler"),
        ("a.html", "a.html: Error: the source has no such folder"),
        ("../lib", "../lib: Error: it leads out of the source"),
    ],
)
def test_a_missing_folder_does_not_load(start_site, folder, line):
    code, said = start_site({"a.html": ""}, folder).last_words()

    assert code == 65
    assert said.startswith(line)
