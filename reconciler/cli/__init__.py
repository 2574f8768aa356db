"""The `gitfn` command: it reads flags, prints results, and wires the other packages together."""

from reconciler.cli.main import main

__all__ = ["main"]
