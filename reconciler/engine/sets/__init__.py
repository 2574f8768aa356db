"""Turns the manifests of a commit into Functions.

Pure: `member_manifests` reads a function.yaml, `allow_list` judges it, `declarations` says what a
folder asks for, `plan` what is written and pruned, `member_specs` what a Function then looks like,
and `reports` and `timeline` what status says. `reconcile` runs them against a `SetPlatform`.
"""
