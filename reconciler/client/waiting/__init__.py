"""Follows a Function or a set until a goal is met."""
