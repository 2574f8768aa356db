"""The text of a load error is kept from status, and shown to those who may read the output."""

from tests.cli.harness import Gitfn, documents, manifest
from tests.controller.app import BROKEN
from tests.local.harness import Laptop, inline, runtime_libraries


def test_describe_shows_the_output_of_a_first_deployment_that_never_starts(live, gitfn, app):
    app.push(BROKEN)
    app.create(app.source)
    app.wait_for_condition("Ready", "False", "HandlerFailed")

    text = gitfn(f"describe {app.name}").stdout

    assert "handler.py:2: SyntaxError" in text.partition("Last output of the failed pod")[2]


def test_check_shows_the_errors_text(home):
    offline = Gitfn(Laptop(home / "laptop", runtime_libraries()).env | {"HOME": home})
    text = documents(manifest("orders", inline({"handler.py": "raise KeyError('pri' + 'ce')"})))

    first, *output = offline("check -f -", stdin=text, code=1).stdout.splitlines()

    assert first.endswith("handler.py:1: KeyError; its text is in the log")
    assert output[-1].strip() == "| KeyError: 'price'"
