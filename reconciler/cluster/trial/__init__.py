"""The trial track: the pod that runs a revision's smoke tests."""
