"""The pod that runs a revision, and the scripts in it. All is pure."""
