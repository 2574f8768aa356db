"""The former place of these names."""

from reconciler.cli.output import show_stage

__all__ = ["show_stage"]
