"""The projects that `gitfn init` starts."""

from collections.abc import Mapping
from dataclasses import dataclass

from reconciler.api.function.spec import Signature
from reconciler.api.runtimes import BUILT_IN, Language


@dataclass(frozen=True)
class Starter:
    language: Language
    files: Mapping[str, str]
    """The handler's file comes first."""
    signature: Signature | None = None


_PYTHON = """\
def main(event, context):
    return "Hello from gitfn\\n"
"""
_PYTHON_314 = """\
def main():
    return "Hello from gitfn\\n"
"""
_NODEJS = """\
exports.main = async (event, context) => {
  return "Hello from gitfn\\n";
};
"""
_NODEJS_26 = """\
exports.main = (request, response) => {
  response.type("text").send("Hello from gitfn\\n");
};
"""
_FASTAPI = """\
from fastapi import FastAPI

main = FastAPI()


@main.get("/")
async def greet(name: str = "gitfn") -> dict[str, str]:
    return {"greeting": f"Hello from {name}"}
"""
_TYPESCRIPT = """\
interface Reply {
  greeting: string;
}

export const main = {
  fetch(request: Request): Response {
    const name = new URL(request.url).searchParams.get("name") ?? "gitfn";
    const reply: Reply = { greeting: `Hello from ${name}` };
    return Response.json(reply);
  },
};
"""

TEMPLATES = {
    "fastapi": Starter(
        "python", {"handler.py": _FASTAPI, "requirements.txt": "fastapi\n"}, signature="app"
    ),
    "typescript": Starter("nodejs", {"handler.ts": _TYPESCRIPT}, signature="app"),
}


def plain_template(runtime: str) -> Starter:
    """A handler of the shape that the runtime calls when no signature is set."""
    usual = {"python": _PYTHON, "nodejs": _NODEJS}
    newer = {"python314": _PYTHON_314, "nodejs26": _NODEJS_26}
    row = BUILT_IN[runtime]
    code = newer.get(runtime, usual[row.language])
    return Starter(row.language, {f"handler{row.description.extensions[0]}": code})
