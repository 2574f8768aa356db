# Runs Django's collectstatic, if the settings load and say where to. build.sh has the variables.
# Arguments: the path of manage.py, and the settings that the application defaults to, if any.
from __future__ import annotations

import importlib
import os
import runpy
import sys
import traceback
from pathlib import Path
from typing import NoReturn


def skip(cause: str) -> NoReturn:
    with Path(os.environ["BUILD_OUTCOME"]).open("a", encoding="utf-8") as outcome:
        outcome.write(f"{cause}\n")
    sys.stdout.write(f"collectstatic is skipped: {cause}\n")
    sys.stdout.flush()
    os._exit(0)


def check_settings(manage: Path) -> None:
    management = importlib.import_module("django.core.management")
    execute = management.execute_from_command_line
    # manage.py may prepare the settings, as by reading a .env file, so it runs up to its last line.
    vars(management)["execute_from_command_line"] = lambda *_, **__: None
    runpy.run_path(str(manage), run_name="__main__")
    vars(management)["execute_from_command_line"] = execute
    importlib.import_module("django").setup()
    if not importlib.import_module("django.apps").apps.is_installed("django.contrib.staticfiles"):
        skip("no-staticfiles")
    if not importlib.import_module("django.conf").settings.STATIC_ROOT:
        skip("no-static-root")
    # A bucket or a shared folder holds the files of the revision that serves.
    storage = importlib.import_module("django.contrib.staticfiles.storage").staticfiles_storage
    try:
        folders = Path(storage.path("")).resolve().parents
    except NotImplementedError:
        skip("static-root-outside")
    if Path(os.environ["BUILD_SOURCE"]).resolve() not in folders:
        skip("static-root-outside")


def main(manage: Path, settings: str) -> None:
    if settings:
        os.environ.setdefault("DJANGO_SETTINGS_MODULE", settings)
    os.chdir(manage.parent)
    sys.path.insert(0, str(manage.parent))
    sys.argv = [manage.name, "collectstatic", "--noinput"]
    try:
        check_settings(manage)
    except (Exception, SystemExit):  # noqa: BLE001 - the server says where, if it fails there too
        traceback.print_exc()
        skip("settings-fail")
    importlib.import_module("django.core.management").execute_from_command_line(sys.argv)


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute(), sys.argv[2])
