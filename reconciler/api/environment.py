"""The Environment: a runtime that a cluster's operator adds."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from reconciler.api.kubernetes.core import Metadata
from reconciler.api.kubernetes.names import ImageName, ObjectName
from reconciler.api.model import Bool, Closed, Json, Rule, matching
from reconciler.api.runtimes import BUILT_IN, Language
from reconciler.api.validation import validate

GROUP = "gitfn.dev"
API_VERSION = f"{GROUP}/v1alpha1"

# The API server takes rules about the name only at the root, where crd.py puts this one.
NOT_BUILT_IN = Rule(
    "the name of a built-in runtime cannot be used; choose another, such as python312-custom",
    f"!(self.metadata.name in {list(BUILT_IN)})",
    lambda name: name not in BUILT_IN,
)

Command = Annotated[list[str], Field(min_length=1)]
Extension = Annotated[
    str,
    Field(max_length=32),
    matching(r"\.?[A-Za-z0-9][-A-Za-z0-9_+.]*", "must be a file extension, such as .go"),
    AfterValidator(lambda extension: "." + extension.removeprefix(".")),
]
FileName = Annotated[
    str,
    Field(max_length=255),
    matching(r"[A-Za-z0-9][-A-Za-z0-9_.]*", "must be a file's name, such as Gemfile"),
]


class Builder(Closed):
    image: ImageName
    """The image with the toolchain."""
    command: Command
    """The program and its arguments. It reads $SRC_PKG and writes to $DEPLOY_PKG."""


class EnvironmentSpec(Closed):
    image: ImageName
    """The image that runs the Function."""
    command: Command | None = None
    """The program that starts the server, and its arguments."""
    language: Language | None = None
    """For an image derived from a built-in runtime: install and start as that runtime does."""
    builder: Builder | None = None
    """Builds each revision once. Without it, the files run as they were committed."""
    extensions: list[Extension] = Field(default_factory=list, max_length=32)
    """The extensions of the language's source files, such as .go."""
    dependency_file: FileName | None = None
    """Where inline dependencies are written, such as Gemfile."""
    call_report: Bool = False
    """The server answers GET /metrics?report=calls, by which revisions are judged and may sleep."""


class EnvironmentMetadata(Metadata):
    name: Annotated[ObjectName, AfterValidator(NOT_BUILT_IN.check)]


class Environment(Closed):
    """A runtime that Functions in any namespace can name in spec.runtime."""

    api_version: Literal["gitfn.dev/v1alpha1"] = "gitfn.dev/v1alpha1"
    kind: Literal["Environment"] = "Environment"
    metadata: EnvironmentMetadata
    spec: EnvironmentSpec


def parse_environment(obj: Json) -> Environment:
    """Reads a manifest or a stored object. Raises InvalidSpec."""
    return validate(Environment, obj)
