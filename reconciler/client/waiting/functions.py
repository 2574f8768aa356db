"""The former place of these names."""

from reconciler.client.waiting.loop import wait_for

__all__ = ["wait_for"]
