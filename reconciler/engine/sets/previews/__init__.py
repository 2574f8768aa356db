"""Gives each pull request a copy of the Functions that it changes.

Pure: `choice` says which requests and folders get one, `policy` what a copy may keep, `routes`
where it is reached, and `reports` what status and the comment say. `previewer` runs them, and
leaves the writing of Functions to the set's own `Applier`.
"""
