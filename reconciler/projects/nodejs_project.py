"""Which file a Node.js project installs from, and what else of its repository that takes."""

import json
import re
from dataclasses import replace
from itertools import product

from gitsync import Need, RepositoryView
from reconciler.api.validation import nearest
from reconciler.projects.nodejs_needs import INSTALL_SCRIPTS, LOCAL, Follower, runs_scripts
from reconciler.projects.nodejs_settings import files_in, settings_at
from reconciler.projects.nodejs_workspace import (
    MANIFEST,
    PNPM_WORKSPACE,
    SERVED,
    declared,
    manifest_in,
    patterns_at,
    roots_of,
)
from reconciler.projects.package_managers import choose_manager
from reconciler.projects.project_files import (
    Table,
    at,
    fault_in,
    join,
    read_text,
    table_at,
    upwards,
)
from reconciler.projects.survey import Survey

_SECTIONS = (*SERVED, "devDependencies", "dependenciesMeta")
_NPM_FILES = (MANIFEST, "package-lock.json", "npm-shrinkwrap.json", "yarn.lock", ".npmrc")
_OTHER_FILES = ("pnpm-lock.yaml", PNPM_WORKSPACE, ".pnpmfile.cjs", ".yarnrc", ".yarnrc.yml")
_ROOT_FOLDERS = ("patches", ".yarn/patches", ".yarn/plugins")
_LOCAL_OVERRIDE = re.compile(r'"(?:file:|link:|portal:|\.{1,2}/)')
_ONLY_ALLOW = re.compile(r"npx (?:-y |--yes )?only-allow \w+")


def survey_nodejs(view: RepositoryView, folder: str) -> Survey:
    manifest = join(folder, MANIFEST)
    text = read_text(view, manifest)
    if not view.is_file(manifest) or (text is not None and not text.strip()):
        return Survey()
    root, plain_root = roots_of(view, folder)
    survey = _survey_from(view, folder, root, text)
    if root != plain_root:  # which is where release 0.2 fetched from
        survey.evidence += survey.needs
        survey.needs = _survey_from(view, folder, plain_root, text).needs
    return survey


def _survey_from(view: RepositoryView, folder: str, root: str, text: str | None) -> Survey:
    manifest = join(folder, MANIFEST)
    survey = Survey(manifest, "npm", uses_source=text is None, needs_code=text is None)
    if (package := manifest_in(view, folder)) is None:
        survey.refuses(fault_in(view, manifest))
        survey.has_work = survey.has_tools = True
        survey.inputs = {join(folder, name) for name in _NPM_FILES}
        return survey
    survey.refuses(_misspelling(package, manifest))
    survey.has_build = "build" in table_at(package, "scripts")
    if isinstance(span := at(package, "engines", "node"), str):
        survey.wants["engines.node"] = span
    is_workspace = bool(patterns_at(view, root))
    has_dependencies = any(declared(manifest_in(view, each), SERVED) for each in (folder, root))
    survey.uses_source = runs_scripts(package) or view.is_file(join(folder, "binding.gyp"))
    survey.runs_scripts = survey.uses_source
    survey.has_work = has_dependencies or survey.uses_source or (is_workspace and root == folder)
    own_faults = list(survey.faults)
    choose_manager(view, root, survey, is_workspace=is_workspace)
    if b"\0" in (view.read(manifest) or b""):  # UTF-16, which no package manager reads
        survey.refuses(f"{manifest} is not UTF-8; save the file as UTF-8")
    is_npm = (survey.installer or "").startswith("npm")
    survey.inputs.update(join(root, name) for name in _NPM_FILES + (() if is_npm else _OTHER_FILES))
    for name in (*_NPM_FILES, *_OTHER_FILES, *_ROOT_FOLDERS):
        survey.needs.append(Need(join(root, name), manifest, optional=True))
    survey.uses_source |= is_workspace or _has_local_parts(view, root, package, survey)
    survey.insists_on = {} if is_npm else dict.fromkeys(survey.wants, manifest)
    settings = view.shared(settings_at, root) if is_workspace else settings_at(view, root)
    survey.needs_code |= settings.injects
    Follower(view, folder, root, survey).follow(settings)
    if root != folder and root not in survey.members:
        _warn_of_root_scripts(root, manifest_in(view, root), survey)
    elif survey.file == manifest:
        # Without its workspace, an index would be asked for the siblings, and nothing be locked.
        for above, name in product(upwards(folder), (MANIFEST, PNPM_WORKSPACE)):
            survey.refuses_unreadable(view, join(above, name))
    _survey_stages(view, folder, root, survey)
    if survey.has_work or survey.has_build:
        return survey
    # Only spec.build would have any of this installed, and a fetch does not know of that.
    return replace(
        survey,
        faults=own_faults,
        build_faults=survey.faults[len(own_faults) :],
        needs=[],
        evidence=survey.needs + survey.evidence,
        warnings=[],
        insists_on={},
    )


def _survey_stages(view: RepositoryView, folder: str, root: str, survey: Survey) -> None:
    """Say what shapes the installs that come before a build."""
    survey.has_tools = survey.has_work or survey.installer != "npm"
    survey.inputs.update(join(each, MANIFEST) for each in (folder, *survey.members, *survey.unused))
    for each in dict.fromkeys((root, folder, *survey.members)):
        package = manifest_in(view, each)
        survey.has_tools |= bool(table_at(package, "devDependencies"))
        survey.needs_code |= view.is_folder(join(each, "node_modules")) or _names_paths(package)
        if each == folder or each in survey.members:
            survey.needs_code |= _installs_from_code(view, each, package)
        if each != root:
            programs = table_at(package, "bin").values() or [at(package, "bin")]
            survey.inputs.update(join(each, str(path)) for path in (".npmrc", *programs) if path)
    if survey.installer == "npm" or (survey.installer or "").startswith("npm@"):
        return
    for name in _ROOT_FOLDERS:
        survey.inputs.update(files_in(view, join(root, name)))


def _names_paths(package: Table | None) -> bool:
    """Whether the manager is told to install or to copy files of the source."""
    spans = (*declared(package, SERVED).values(), *table_at(package, "devDependencies").values())
    return any(LOCAL.match(str(span)) for span in spans) or any(
        at(each, "injected") for each in table_at(package, "dependenciesMeta").values()
    )


def _installs_from_code(view: RepositoryView, folder: str, package: Table | None) -> bool:
    """Whether something that cannot wait for the build reads the package's files."""
    scripts = table_at(package, "scripts")
    early = (str(scripts[name]) for name in ("preinstall", "install") if name in scripts)
    return (
        not all(map(_ONLY_ALLOW.fullmatch, early))
        or view.is_file(join(folder, "binding.gyp"))
        or bool(at(package, "directories", "bin"))
        # Its own install script generates the client from the project's schema.
        or ("@prisma/client" in declared(package, SERVED) and "prisma generate" not in str(scripts))
    )


def _misspelling(package: Table, manifest: str) -> str | None:
    """Why a manifest that has no `dependencies` seems meant to."""
    for key in () if "dependencies" in package else package:
        if table_at(package, key) and nearest(key, _SECTIONS, cutoff=0.9) == "dependencies":
            return f"{manifest} has the key {key[:64]!r}; did you mean 'dependencies'?"
    return None


def _has_local_parts(view: RepositoryView, root: str, package: Table, survey: Survey) -> bool:
    overrides = [package.get(name) for name in ("overrides", "resolutions", "pnpm")]
    is_npm = (survey.installer or "").startswith("npm")
    folders = ("node_modules", *(() if is_npm else _ROOT_FOLDERS))
    return any(view.is_folder(join(root, name)) for name in folders) or bool(
        _LOCAL_OVERRIDE.search(json.dumps(overrides[: 1 if is_npm else None]))
    )


def _warn_of_root_scripts(root: str, package: Table | None, survey: Survey) -> None:
    for name, command in table_at(package, "scripts").items():
        if name in INSTALL_SCRIPTS - {"prepare"} and "patch-package" not in str(command):
            survey.warnings.append(
                f"the {name} script of {join(root, MANIFEST)} is not run; if the Function needs "
                "it, move it to the Function's own package.json"
            )
