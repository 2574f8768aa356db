"""The install steps. They travel as text, so they run in images that hold nothing of ours."""

import re
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

SHELL = ("output.sh", "run.sh")
"""Together they define `run_steps`."""
REFUSED = 65
"""Their exit code when a tool refuses the project, as for a lock that lags."""
BUILD_FAILED = 66
RUN_STEPS = 'run_steps "$@"'
OUTCOME = ".function/build"
"""Where in the source a build leaves its words for status."""
STEPS = {"python": "python_steps.py", "nodejs": "nodejs-steps.cjs"}
RUN_TEXT = {"python": ("-I", "-c"), "nodejs": ("-e",)}
"""What makes each interpreter run its next argument."""
_PART = re.compile(r"require\('\./([\w-]+\.cjs)'\)")


def text_of(name: str) -> str:
    text = files(__name__).joinpath(name).read_text(encoding="utf-8")
    if name == STEPS["nodejs"]:
        return _with_parts(text)
    return _with_modules(text) if name == STEPS["python"] else text


def _with_modules(script: str) -> str:
    """Each module of this folder takes the place of its import, so they all share their names."""
    imports = re.compile(r"^from (?:\.(\w+)|__future__) import (?:\([^)]*\)|.*)", re.MULTILINE)
    return imports.sub(
        lambda found: imports.sub("", text_of(f"{found[1]}.py")) if found[1] else found[0], script
    )


def _with_parts(script: str) -> str:
    """The files of this folder that it requires come first, each in a scope of its own."""
    parts: dict[str, str] = {}

    def linked(text: str) -> str:
        for part in _PART.findall(text):
            if part not in parts:
                parts[part] = linked(text_of(part))
        return _PART.sub(r"parts['\1']", text)

    main = linked(script)
    modules = (
        f"parts['{part}'] = ((module) => {{\n{text}return module.exports;\n}})({{}});\n"
        for part, text in parts.items()
    )
    return "".join(["const parts = {};\n", *modules, main])


def whole_script(calls: str = RUN_STEPS) -> str:
    """For `sh`, with the command that runs the steps as its arguments."""
    return "\n".join([*map(text_of, (*SHELL, "build.sh")), "set -eu", calls, ""])


@cache
def compact(name: str) -> str:
    """Without comment lines: editing one must not roll every pod."""
    return without_comments(text_of(name))


def without_comments(text: str) -> str:
    lines = (line for line in text.splitlines() if line)
    return "\n".join(line for line in lines if not line.lstrip().startswith(("#", "//")))


def in_project(language: str | None, source: str, folder: str, command: Sequence[str]) -> list[str]:
    """Runs the command in the Function's folder, with the project's packages on the path."""
    return [
        "sh",
        "-c",
        compact("command.sh"),
        "command",
        language or "other",
        source,
        folder,
        *command,
    ]


def titled(title: str, command: Sequence[str]) -> list[str]:
    """Makes a step of the command."""
    return ["sh", "-c", 'echo "==> $0"; exec "$@"', title, *command]
