"""Text that goes into a container's command or environment."""

from functools import cache
from importlib.resources import files

from reconciler.runtimes import install


def literal(text: str) -> str:
    """Keep Kubernetes from expanding $(NAME)."""
    return text.replace("$", "$$")


@cache
def script(name: str, package: str = "reconciler.cluster.pod") -> str:
    return _compact(files(package).joinpath(name).read_text())


@cache
def install_script(name: str) -> str:
    return _compact(install.text_of(name))


def _compact(text: str) -> str:
    """Without comment lines: editing one must not roll every pod."""
    lines = (line for line in text.splitlines() if line)
    return literal("\n".join(line for line in lines if not line.lstrip().startswith(("#", "//"))))
