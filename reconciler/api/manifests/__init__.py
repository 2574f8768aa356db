"""Reads manifest files as people save them."""
