"""Gives each pull request a copy of the Functions that it changes.

Pure: `preview_choice` says which requests and folders get one, `preview_policy` what a copy may
keep, `preview_routes` where it is reached, and `preview_reports` what status and the comment say.
`previewer` runs them, and leaves the writing of Functions to the set's own `Applier`.
"""
