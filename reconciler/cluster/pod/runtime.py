"""What `spec.runtime` stands for. Built-in runtimes and Environments come out the same."""

from collections.abc import Mapping
from dataclasses import dataclass
from importlib.metadata import version

from reconciler.api.environment import Builder, Environment
from reconciler.api.function.revision import Revision
from reconciler.api.function.spec import Function
from reconciler.api.runtimes import (
    BUILT_IN,
    LANGUAGES,
    OTHER_SOURCE_DIR,
    Language,
    Layout,
    layout_of,
)

_VERSION = version("gitfn")


@dataclass(frozen=True, kw_only=True)
class PodRuntime:
    image: str
    language: Language | None = None
    command: tuple[str, ...] = ()
    """Starts the server. Empty leaves that to the launcher."""
    builder: Builder | None = None
    series: str | None = None
    """Set if later images are known to run the same dependencies: a built-in runtime's name."""
    has_report: bool = False
    """Its server is known to have a call report."""
    layout: Layout

    def folder_of(self, revision: Revision) -> str:
        """The Function's own within `source_dir`. What a builder made stands alone."""
        return "" if self.builder else revision.folder or ""

    @property
    def source_dir(self) -> str:
        return LANGUAGES[self.language].source_dir if self.language else OTHER_SOURCE_DIR


def built_in_image(name: str, images: Mapping[str, str]) -> str:
    return images.get(name) or f"localhost/gitfn-{name}:{_VERSION}"


def built_in(function: Function, name: str, images: Mapping[str, str]) -> PodRuntime:
    language, override = BUILT_IN[name].language, function.spec.runtime_image_override
    return PodRuntime(
        image=override or built_in_image(name, images),
        language=language,
        # Kyma starts Node.js through npm, and a derived image may rely on that. Ours need not.
        command=("npm", "start") if override and language == "nodejs" else (),
        series=None if override else name,
        has_report=not override,
        layout=layout_of(language),
    )


def from_environment(function: Function, environment: Environment) -> PodRuntime:
    spec = environment.spec
    extension = spec.extensions[0] if spec.extensions else ""
    layout = layout_of(spec.language) if spec.language else Layout(extension, spec.dependency_file)
    return PodRuntime(
        image=function.spec.runtime_image_override or spec.image,
        language=spec.language,
        command=tuple(spec.command or ()),
        builder=spec.builder,
        has_report=spec.call_report and not function.spec.runtime_image_override,
        layout=layout._replace(has_builder=bool(spec.builder)),
    )
