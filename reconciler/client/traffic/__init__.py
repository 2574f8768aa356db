"""Calls, errors and latency over time."""
