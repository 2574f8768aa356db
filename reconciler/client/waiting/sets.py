"""The former place of these names."""

from reconciler.client.stored_set import StoredSet
from reconciler.client.waiting.loop import Goal, wait_for
from reconciler.client.waiting.set_goals import all_ready, applied_for, at_commit

SetGoal = Goal[StoredSet]
wait_for_set = wait_for

__all__ = ["SetGoal", "all_ready", "applied_for", "at_commit", "wait_for_set"]
