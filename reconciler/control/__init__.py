"""The control port: webhooks, health and metrics."""

from reconciler.control.app import control_app
from reconciler.control.hooks import Hooks

__all__ = ["Hooks", "control_app"]
