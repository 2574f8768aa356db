"""Text that goes into a container's command or environment."""

from functools import cache
from importlib.resources import files

from reconciler.runtimes import install


def literal(text: str) -> str:
    """Keep Kubernetes from expanding $(NAME)."""
    return text.replace("$", "$$")


@cache
def script(name: str, package: str = "reconciler.cluster.pod") -> str:
    return literal(install.without_comments(files(package).joinpath(name).read_text()))


@cache
def install_script(name: str) -> str:
    return literal(install.compact(name))
