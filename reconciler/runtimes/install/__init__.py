"""The install steps. They travel as text, so they run in images that hold nothing of ours."""

from importlib.resources import files

SHELL = ("output.sh", "run.sh")
"""Together they define `run_steps`."""
REFUSED = 65
"""Their exit code when a tool refuses the project, as for a lock that lags."""
STEPS = {"python": "python_steps.py", "nodejs": "nodejs-steps.cjs"}
RUN_TEXT = {"python": ("-I", "-c"), "nodejs": ("-e",)}
"""What makes each interpreter run its next argument."""


def text_of(name: str) -> str:
    return files(__name__).joinpath(name).read_text(encoding="utf-8")


def whole_script() -> str:
    """For `sh`, with the command that runs the steps as its arguments."""
    return "\n".join([*map(text_of, SHELL), 'set -eu\nrun_steps "$@"\n'])
