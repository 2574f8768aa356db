"""Runs the Node.js install steps on a project's files, as the platforms do."""

import json
import os
import shutil
import threading

from reconciler.local.install.installer import REGISTRY, Installer
from reconciler.projects.nodejs_project import survey_nodejs
from reconciler.projects.project_files import SnapshotView
from reconciler.runtimes import install
from tests.servers.package_tools import NODEJS, command_of
from tests.store.harness import snapshot_of


def write(folder, files):
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(text.encode() if isinstance(text, str) else text)
    return folder


def survey_of(files, folder="fn"):
    return survey_nodejs(SnapshotView(snapshot_of(files)), folder)


class Steps:
    """Its runs share their versions and their scratch folder."""

    def __init__(self, home, index, folder="fn", manager=None):
        """`manager` is put in place beforehand, to save fetching it."""
        self._home, self._folder = home, folder
        write(home / "scratch" / REGISTRY, index.settings)
        if manager in NODEJS:
            (home / "scratch/manager").mkdir()
            (home / "scratch/manager/node_modules").symlink_to(command_of(manager)[0].parents[1])

    def run(self, name, files, over=None, **job):
        """Returns the source's folder. It starts with the node_modules of `over`."""
        source, survey = write(self._home / name, files), survey_of(files, self._folder)
        for parent, folders, _ in os.walk(over) if over else ():
            if "node_modules" in folders:
                folders.remove("node_modules")
                place = os.path.relpath(f"{parent}/node_modules", over)
                shutil.move(over / place, source / place)
        told = ("file", "installer", "members", "unused", "linked", "published")
        job = {each: getattr(survey, each) for each in told} | {"folder": self._folder} | job
        env = {"PATH": os.environ["PATH"], "HOME": str(self._home)}
        Installer(print, threading.Event(), env).run(
            *("node", *install.RUN_TEXT["nodejs"], install.text_of(install.STEPS["nodejs"])),
            folder=source,
            scratch=self._home / "scratch",
            INSTALL_JOB=json.dumps(job),
            INSTALL_VERSIONS=str(self._home / "versions"),
        )
        return source

    @staticmethod
    def lay_over(served, built):
        """Adds what a build made outside node_modules."""
        ignore = shutil.ignore_patterns("node_modules")
        shutil.copytree(built, served, ignore=ignore, dirs_exist_ok=True)
