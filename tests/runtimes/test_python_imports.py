"""A project's own layout and its dependencies work as in a virtual environment."""

import pytest

from tests.runtimes.harness import python_libraries
from tests.waiting import eventually

W3C = {"traceparent": "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01"}


def returning(expression):
    return f"\ndef main(event, context):\n    return {expression}\n"


def layer(folder, files):
    for name, text in files.items():
        (folder / "layer" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "layer" / name).write_text(text)
    return folder / "layer"


SHOP = {
    "src/shop/__init__.py": "",
    "src/shop/web.py": "import shop, sys\nfrom . import prices"
    + returning("str((__name__, 'src' in sys.modules))"),
    "src/shop/prices.py": "",
}
SIBLINGS = {
    "prices.py": "from .tax import RATE",
    "tax.py": "RATE = 7",
    "handler.py": "import prices\nfrom . import prices as same" + returning("str(prices is same)"),
}


LAYOUTS = {
    "relative": ("handler", SIBLINGS, "True"),
    "two dots": (
        "api/orders",
        {
            "__init__.py": "NAME = 'shop'",
            "api/orders.py": "from .. import NAME\nimport lib.tax\nfrom ..lib import tax"
            + returning("f'{NAME} {lib.tax is tax}'"),
            "lib/tax.py": "",
        },
        "shop True",
    ),
    "a package that imports its handler": (
        "handler",
        SIBLINGS | {"__init__.py": "from .handler import main"},
        "True",
    ),
    "a package that nothing needs, and that fails": (
        "handler",
        {"__init__.py": "import azure", "handler.py": returning("__name__")},
        "handler",
    ),
    "a relative import in a call, of a name that Python has too": (
        "handler",
        {
            "handler.py": "def main(e, c):\n    from .types import A; return A + __name__",
            "types.py": "A = 'my '",
        },
        "my handler",
    ),
    "by a computed name": (
        "handler",
        SIBLINGS
        | {
            "handler.py": "import importlib\nfrom . import prices"
            + returning("str(importlib.import_module('.tax', __package__).RATE)")
        },
        "7",
    ),
    "circular": (
        "handler",
        {
            "handler.py": "from . import a"
            + returning("str(a.b.a is a and a.b.handler.main is main)"),
            "a.py": "import b",
            "b.py": "from . import handler\nimport a",
        },
        "True",
    ),
    "an import that is only quoted": (
        "handler",
        {"handler.py": '"""\nfrom . import prices\n"""' + returning("__name__")},
        "handler",
    ),
    "src by path": ("src/shop/web", SHOP, "('shop.web', False)"),
    "src by name": ("shop.web", SHOP, "('shop.web', False)"),
    "src beside": (
        "handler",
        SHOP | {"handler.py": "from shop.web import main"},
        "('shop.web', False)",
    ),
    "src by every name": (
        "src/shop/web",
        SHOP
        | {
            "src/shop/web.py": "from . import prices\nfrom src.shop import prices as same, views\n"
            "from ..tax import RATE\nimport src.tax"
            + returning("str(prices is same and views.web.main is main and src.tax.RATE is RATE)"),
            "src/shop/views.py": "import src.shop.web as web",
            "src/tax.py": "RATE = object()",
        },
        "True",
    ),
    "a value named like the module that it comes from": (
        "shop.web",
        {
            "src/shop/__init__.py": "from .app import app",
            "src/shop/app.py": "app = 'the value'",
            "src/shop/web.py": "import src.shop.app\nfrom . import app" + returning("app"),
        },
        "the value",
    ),
    "src a package": (
        "src/web",
        {"src/web.py": "from . import a" + returning("__name__"), "src/a.py": ""},
        "src.web",
    ),
    "own": (
        "handler",
        {"handler.py": "from secrets import A" + returning("A"), "secrets.py": "A = 'mine'"},
        "mine",
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_layout_loads(start, layout):
    module, files, expected = LAYOUTS[layout]

    assert start("python", files, MOD_NAME=module).call("/").text == expected


def test_a_layer_works_as_a_virtual_environment_and_cannot_break_the_server(start, tmp_path):
    poison = "raise ImportError('a pin that does not work')"
    folder = layer(
        tmp_path,
        {
            "editable.pth": "../project\nimport os; os.environ['HOOK'] = 'ran'\n",
            "../project/shoplib.py": "",
            "google/mine/__init__.py": "",
            "bin/tool": "#!/usr/bin/env python\nimport google.mine; print('tool')",
            "click.py": "VERSION = 'pinned'",
            **{f"{name}.py": poison for name in ("asyncio", "enum", "uvicorn", "httptools")},
            "prometheus_client.py": poison,
        },
    )
    (folder / "bin" / "tool").chmod(0o755)
    handler = """
import os, subprocess
import click, cloudevents.http, google.mine, google.protobuf, shoplib

def main(event, context):
    return [os.environ["HOOK"], click.VERSION, subprocess.getoutput("tool")], 200
"""
    server = start("python", {"handler.py": handler}, PYTHONPATH=str(folder))

    assert server.call("/").json == ["ran", "pinned", "tool"]
    assert "function_calls_total" in server.call("/metrics").text


@pytest.mark.parametrize(
    ("pinned", "handler", "variables"),
    [
        ("bottle", "def main(event, context): return 'fine'", {}),
        ("werkzeug", "def main(): return 'fine'", {"FUNC_RUNTIME": "python314"}),
        ("functions_framework", "def main(request): return 'fine'", {"FUNC_SIGNATURE": "http"}),
    ],
)
def test_a_pinned_framework_that_cannot_be_imported_is_swapped_only_for_a_stored_revision(
    start, tmp_path, pinned, handler, variables
):
    folder = layer(tmp_path, {f"{pinned}.py": "raise ImportError('too old')"})
    files, variables = {"handler.py": handler}, {"PYTHONPATH": str(folder), **variables}

    new = start("python", files, **variables)
    stored = start("python", files, FUNC_FIRST_DEFAULTS="1", **variables)

    code, line = new.last_words()
    assert code == 65
    assert f"cannot be imported with the Function's own {pinned}; pin versions" in line
    assert "too old" in new.output
    assert stored.call("/").text == "fine"


def test_a_warning_at_import_names_the_importer(start):
    handler = """import warnings
with warnings.catch_warnings(record=True) as seen:
    import old

def main(event, context):
    return [(each.filename == __file__, each.lineno) for each in seen]
"""
    old = "import warnings; warnings.warn('old', stacklevel=2)"
    server = start("python", {"handler.py": handler, "old.py": old})

    assert server.call("/").json == [[True, 3]]


def test_a_worker_can_be_given_listdir(start):
    handler = """
import multiprocessing, os

def main(event, context):
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.map(os.listdir, ["data"])
"""
    server = start("python", {"handler.py": handler, "data/a.txt": ""})

    assert server.call("/").json == [["a.txt"]]


def test_a_spawned_worker_finds_the_handlers_modules(start):
    handler = """
import multiprocessing
from .tax import rate

def main(event, context):
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(rate)
"""
    server = start("python", {"handler.py": handler, "tax.py": "def rate(): return 'seven'"})

    assert server.call("/").text == "seven"


@pytest.mark.parametrize("version", ["1.20.0", "1.27.0"])
def test_spans_are_recorded_beside_old_pins(start, sink, version):
    pins = python_libraries(f"opentelemetry-api=={version}", "requests==2.31.0", "bottle==0.12.25")
    handler = """
import bottle, requests

def main(event, context):
    with event.tracer.start_as_current_span("own-work"):
        return {"versions": [requests.__version__, bottle.__version__]}, 200, {"X-Id": "7"}
"""
    path = f"/pinned/{version}"
    server = start(
        "python",
        {"handler.py": handler},
        PYTHONPATH=str(pins),
        TRACE_COLLECTOR_ENDPOINT=sink.url + path,
    )

    assert server.call("/", headers=W3C).json == {"versions": ["2.31.0", "0.12.25"]}
    eventually(lambda: any(b"own-work" in request.body for request in sink.at(path)))
    server.says(f"opentelemetry-api {version} is too old")


def test_a_handler_with_no_home_to_write_to_gets_one(start, tmp_path):
    handler = "import pathlib" + returning("str(pathlib.Path.home().parent)")
    server = start("python", {"handler.py": handler}, HOME="/nowhere", TMPDIR=str(tmp_path))

    assert server.call("/").text == str(tmp_path)
