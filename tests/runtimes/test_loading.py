"""Finding the handler, and the one line that says why it did not load."""

import socket

import pytest

PYTHON = "def main(event, context):\n    return 'fine'\n"
ESM = {"package.json": '{"type": "module"}'}

FAULTS = {
    "python": {
        "syntax": ({"handler.py": "\n\ndef main(:\n"}, "handler.py:3: SyntaxError: invalid syntax"),
        "syntax in a sibling": (
            {"handler.py": "import lib.prices", "lib/prices.py": "\n  x = 1"},
            "lib/prices.py:2: IndentationError: unexpected indent",
        ),
        "missing library": (
            {"handler.py": "\nimport django"},
            "handler.py:2: ModuleNotFoundError: No module named 'django'",
        ),
        "missing name": (
            {"handler.py": "from prices import TAX", "prices.py": ""},
            "handler.py:1: ImportError: cannot import name 'TAX' from 'prices' (prices.py)",
        ),
        "raised in a library": (
            {
                "handler.py": "import sys\nsys.path.append(sys.path[0] + '/.local')\nimport dep",
                ".local/dep.py": "raise ValueError('two\\nlines')",
            },
            "handler.py:3: ValueError; its text is in the log",
        ),
        "exit, with a thread running": (
            {"handler.py": "import threading\nthreading.Timer(999, print).start()\nexit(0)"},
            "handler.py:3: SystemExit",
        ),
        "no main": ({"handler.py": "main = 1"}, "handler.py: AttributeError: no function named"),
        "signature": (
            {"handler.py": "\ndef main(): pass"},
            "handler.py:2: TypeError: main must take (event, context)",
        ),
        "no file": ({"other.py": PYTHON}, "handler.py: FileNotFoundError: the source has no such"),
    },
    "nodejs": {
        "syntax": ({"handler.js": "\n\nconst = 1;"}, "handler.js:3: SyntaxError: Unexpected token"),
        "syntax in a sibling": (
            {"handler.js": "require('./lib/prices')", "lib/prices.js": "\nconst = 1;"},
            "lib/prices.js:2: SyntaxError: Unexpected token",
        ),
        "ES syntax in a sibling": (
            {**ESM, "handler.js": "import './lib/prices.js'", "lib/prices.js": "\nconst = 1;"},
            "lib/prices.js:2: SyntaxError: Unexpected token",
        ),
        "missing library": (
            {"handler.js": "\nrequire('lodash')"},
            "handler.js:2: Error: Cannot find module 'lodash'",
        ),
        "missing ES library": (
            {"handler.mjs": "// lodash\nimport _ from 'lodash';"},
            "handler.mjs:2: Error: Cannot find package 'lodash' imported from handler.mjs",
        ),
        "missing ES export": (
            {"handler.mjs": "\nimport { b } from './a.mjs';", "a.mjs": "export const a = 1;"},
            "handler.mjs:2: SyntaxError: The requested module './a.mjs' does not provide",
        ),
        "raised in a library": (
            {
                "handler.js": "\nrequire('dep')",
                "node_modules/dep/index.js": "throw new RangeError('two\\nlines')",
            },
            "handler.js:2: RangeError; its text is in the log",
        ),
        "raised in an ES module": (
            {**ESM, "handler.js": "\nJSON.parse('');"},
            "handler.js:2: SyntaxError; its text is in the log",
        ),
        "broken package.json": (
            {"handler.js": "exports.main = () => {}", "package.json": "{"},
            "handler.js: Error: Invalid package config package.json",
        ),
        "thrown string": ({"handler.js": "throw 'no'"}, "handler.js: Error; its text"),
        "exit": ({"handler.js": "\nprocess.exit(0)"}, "handler.js:2: Error: process.exit() was"),
        "endless await": (
            {"handler.mjs": "await new Promise(() => {})"},
            "handler.mjs:1: Error: a top-level await never settles",
        ),
        "no main": (
            {"handler.js": "module.exports = () => {}"},
            "handler.js: TypeError: no exported function named 'main'",
        ),
        "no file": ({"other.js": ""}, "handler.js: Error: the source has no such file"),
    },
}


@pytest.mark.parametrize(
    ("runtime", "fault"), [(runtime, fault) for runtime in FAULTS for fault in FAULTS[runtime]]
)
def test_a_handler_that_does_not_load_is_named_by_file_and_line(start, runtime, fault):
    files, beginning = FAULTS[runtime][fault]
    server = start(runtime, files)

    code, line = server.last_words()

    assert (code, line[: len(beginning)]) == (65, beginning)
    assert str(server.folder) not in line
    assert "Serving" not in server.output
    assert "gitfn_runtime" not in server.output  # a trace begins in the Function's own code


@pytest.mark.parametrize(
    ("file", "statement", "kind"),
    [
        ("handler.py", "raise OSError(key)", "OSError"),
        ("handler.py", "raise ImportError(key)", "ImportError"),
        ("handler.py", "__import__('importlib').import_module(key)", "ModuleNotFoundError"),
        ("handler.py", "exec('import ' + key)", "ModuleNotFoundError"),
        ("handler.py", "raise SyntaxError(key)", "SyntaxError"),
        ("handler.js", "throw Object.assign(new Error(key), { name: key })", "Error"),
        ("handler.js", "throw new Error(`${__dirname}/${key}:5432`)", "Error"),
        ("handler.js", "throw Object.assign(new Error(key), [...Array(99).keys()])", "Error"),
        ("handler.js", "require(key)", "Error"),
        ("handler.js", "JSON.parse(key)", "SyntaxError"),
        ("handler.mjs", "new RegExp(`(${key}`)", "SyntaxError"),
        ("handler.js", "require(`${key}/config`);", "Error"),
        ("handler.mjs", "await import(`./${key}/config.js`);", "Error"),
    ],
)
def test_the_text_of_any_other_error_goes_to_the_log_alone(start, file, statement, kind):
    language, reading = "nodejs", "const key = process.env.URL.split(':')[1];"
    if file.endswith(".py"):
        language, reading = "python", "import os; key = os.environ['URL'].split(':')[1]"
    server = start(language, {file: f"{reading}\n{statement}"}, URL="me:hunter2:db")

    assert server.last_words() == (65, f"{file}:2: {kind}; its text is in the log")
    assert "hunter2" in "".join(server.output.splitlines()[-20:])  # as much as `describe` shows


@pytest.mark.parametrize(
    "files",
    [
        {"handler.js": "module.exports = { main: () => 'fine' }"},
        {"handler.js": "module.exports = { word: 'fine', main() { return this.word } }"},
        {**ESM, "handler.js": "const w = await 'fine'; export const main = async () => w"},
        {**ESM, "handler.cjs": "exports.main = () => 'fine'"},
    ],
    ids=["arrow", "method", "type module", "cjs in a module"],
)
def test_nodejs_finds_main_however_it_is_exported(start, files):
    assert start("nodejs", files).call("/").text == "fine"


@pytest.mark.parametrize("module", ["server", "api/orders", "api.orders"])
def test_python_loads_another_module_and_function(start, module):
    handler = "from settings import WORD\ndef handle(event, context): return WORD"
    files = {module.replace(".", "/") + ".py": handler, "settings.py": "WORD = 'fine'"}

    assert start("python", files, MOD_NAME=module, FUNC_HANDLER="handle").call("/").text == "fine"


def test_nodejs_loads_another_module_and_function(start):
    files = {"api/orders.js": "exports.handle = () => 'fine'"}
    server = start("nodejs", files, HANDLER_PATH="./function/api/orders.js", FUNC_HANDLER="handle")

    assert server.call("/").text == "fine"
    server.says("Serving api/orders.handle")


def test_a_module_named_like_a_loaded_one_is_not_mistaken_for_it(start):
    _, line = start("python", {"queue.py": PYTHON}, MOD_NAME="queue").last_words()

    assert line == "queue.py: ImportError: another module is called queue; rename it"


def test_kymas_libraries_need_no_declaring(start, language):
    names = ["axios", "body-parser", "cloudevents", "co", "express", "morgan", "mz/fs.js"]
    names += ["@opentelemetry/api", "@opentelemetry/sdk-metrics"]
    files = {
        "handler.py": "import cloudevents.http, opentelemetry.sdk, requestlogger, requests\n"
        + PYTHON,
        "handler.mjs": "".join(f"import '{name}';" for name in names)
        + "import './old.cjs'; export const main = () => 'fine';",
        "old.cjs": "".join(f"require('{name}');" for name in names),
    }

    assert start(language, files).call("/").text == "fine"


def test_the_port_stays_shut_while_the_handler_loads_and_sigterm_still_works(start, language):
    files = {
        "handler.py": "import time\nprint('loading')\ntime.sleep(999)",
        "handler.mjs": "console.log('loading'); await new Promise((r) => setTimeout(r, 999_000))",
    }
    with socket.socket() as reserved:  # bound but not listening, which the server may share
        reserved.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        reserved.bind(("127.0.0.1", 0))
        server = start(language, files, FUNC_PORT=str(reserved.getsockname()[1]))
        server.says("loading")

        with pytest.raises(ConnectionRefusedError):
            socket.create_connection(reserved.getsockname())

    server.process.terminate()
    assert server.exit_code() == 0


def test_a_bad_setting_is_not_blamed_on_the_handler(start, language):
    assert start(language, FUNC_TIMEOUT="3m").last_words() == (
        78,
        "FUNC_TIMEOUT must be a number, 0 to 2000000; unset it to get 180",
    )


def test_a_taken_port_is_not_blamed_on_the_handler(start, language):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]

        code, line = start(language, FUNC_PORT=str(port)).last_words()

    assert code == 78
    assert line.startswith(f"cannot listen on port {port}: ")
