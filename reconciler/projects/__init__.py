"""Reads a project's own files to learn what it installs, and from where. All is pure."""
