"""The application that a Python project names itself, which FUNC_APPLICATION passes on."""

import pytest

WSGI = """
import os, words

def app(environ, start_response):
    start_response("200 OK", [])
    return [f"{words.WORD} in {os.path.basename(os.getcwd())}".encode()]

def create_app():
    return app

class holder:
    app = app
"""
ASGI = """
async def app(scope, receive, send):
    await send({"type": "http.response.start", "status": 200})
    await send({"type": "http.response.body", "body": b"async"})
"""
PROJECT = {
    "shop/web.py": WSGI,
    "words.py": "WORD = 'top'",
    "back end/web.py": WSGI,
    "back end/words.py": "WORD = 'inner'",
    "server.py": ASGI,
}
HANDLER = "def main(event, context): return 'handler'"


@pytest.mark.parametrize(
    ("named", "more", "answer"),
    [
        ("shop.web:holder.app", {}, "top in function"),
        ("back end/web:create_app()", {}, "inner in back end"),
        ("server:app", {}, "async"),
        ("shop.web:app", {"handler.py": HANDLER}, "handler"),
        ("shop.web:app", {"src/handler.py": HANDLER}, "handler"),
        ("back end/web:app", {"handler/__init__.py": ""}, "inner in back end"),
    ],
)
def test_it_serves_unless_the_usual_handler_exists(start, named, more, answer):
    assert start("python", PROJECT | more, FUNC_APPLICATION=named).call("/").text == answer


def test_a_handler_in_a_package_wins_too(start, tmp_path):
    (tmp_path / "handler.py").write_text(HANDLER)
    server = start("python", PROJECT, FUNC_APPLICATION="server:app", PYTHONPATH=str(tmp_path))

    assert server.call("/").text == "handler"


def test_a_worker_process_imports_from_the_same_folder(start):
    web = """
import multiprocessing, words

def app(environ, start_response):
    start_response("200 OK", [])
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return [pool.apply(words.word)]
"""
    files = {"words.py": "", "api/web.py": web, "api/words.py": "def word(): return b'inner'"}

    assert start("python", files, FUNC_APPLICATION="api/web:app").call("/").text == "inner"


@pytest.mark.parametrize(
    ("named", "web", "code", "beginning"),
    [
        ("api/shop.wsgi:app", "", 65, "api/shop/wsgi.py: FileNotFoundError: the source has no"),
        ("api/web:app", "", 65, "api/web.py: AttributeError: no application named 'app'"),
        ("api/web:app", "\nimport django", 65, "api/web.py:2: ModuleNotFoundError: No module"),
        ("api/web:make()", "def make():\n {}['secret']", 65, "api/web.py:2: KeyError; its text"),
        ("api/web:make()", "def make(): pass", 65, "api/web.py: TypeError: make() must return"),
        ("api/web:make", "\ndef make(): pass", 65, "api/web.py:2: TypeError: make is no app"),
        ("../web:app", "", 78, "FUNC_APPLICATION must be"),
    ],
)
def test_what_does_not_load_is_named_by_file_and_line(start, named, web, code, beginning):
    words = start("python", {"api/web.py": web}, FUNC_APPLICATION=named).last_words()

    assert (words[0], words[1][: len(beginning)]) == (code, beginning)
