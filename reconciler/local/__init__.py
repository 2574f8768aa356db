"""Functions without a cluster: each revision is a process behind a gateway."""

from reconciler.local.console import Console, show_logs
from reconciler.local.files.catalog import with_absolute_url
from reconciler.local.load_check import try_handler
from reconciler.local.runner import RunOptions, running

__all__ = [
    "Console",
    "RunOptions",
    "running",
    "show_logs",
    "try_handler",
    "with_absolute_url",
]
