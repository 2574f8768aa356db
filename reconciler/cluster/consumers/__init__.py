"""A consumer for each Function with triggers."""
