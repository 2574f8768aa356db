"""Follows a Node.js project to the siblings, folders and files that its install needs."""

import posixpath
import re

from gitsync import Need, RepositoryView
from reconciler.projects.nodejs_settings import Settings, patches_in
from reconciler.projects.nodejs_workspace import (
    MANIFEST,
    SERVED,
    declared,
    fits,
    manifest_in,
    patterns_at,
    workspace_at,
)
from reconciler.projects.project_files import (
    Table,
    at,
    fault_in,
    is_in,
    join,
    read_text,
    table_at,
    upwards,
)
from reconciler.projects.survey import Survey

INSTALL_SCRIPTS = {"preinstall", "install", "postinstall", "prepublish", "prepare"}
LOCAL = re.compile(r"(?:file:|link:|portal:|(?=\.{1,2}/)|(?=[^:]*\.(?:tgz|tar\.gz)$))(.*)")
_ALIAS = re.compile(r"((?:@[^/@]+/)?[^/@]+)@.*")
_EXTENDS = re.compile(r'"extends"\s*:\s*"(\.[^"]*)"')


def runs_scripts(package: Table | None) -> bool:
    return not INSTALL_SCRIPTS.isdisjoint(table_at(package, "scripts"))


class Follower:
    """Fills in a survey's members and needs.

    What a manifest names plainly comes first, and makes the survey's `needs`. All that follows
    from anything else is its `evidence`, so a revision that 0.2 stored gets the same files again.
    """

    def __init__(self, view: RepositoryView, own: str, root: str, survey: Survey) -> None:
        self._view, self._own, self._root, self._survey = view, own, root, survey
        self._workspace = workspace_at(view, root)
        self._seen: dict[str, None] = {}
        self._further: list[Need] = []

    def follow(self, settings: Settings) -> None:
        survey, workspace, own, root = self._survey, self._workspace, self._own, self._root
        listed = (each for each in workspace.by_name.values() if each not in workspace.quirks)
        self._visit([own, root, *(listed if root == own else ())])
        plain, survey.needs = survey.needs, []
        self._add_the_roots(settings)
        fetched: set[str] = set()
        while self._further:
            if (need := self._further.pop()).path not in fetched:
                fetched.add(need.path)
                survey.needs.append(need)
                self._visit([need.path])
                self._add_neighbours(need.path)
        survey.evidence += survey.needs
        survey.needs = plain
        survey.members = [each for each in self._seen if each in workspace.members]
        survey.members += [root] if root in fetched and root != own else []
        survey.unused = sorted(set(survey.unused) - self._seen.keys())
        # A manager installs the dependencies of a linked folder only within its own project.
        others = (each for each in self._seen if each not in workspace.members and each != own)
        survey.linked = [each for each in others if not is_in(each, root)]
        names = {str(at(manifest_in(self._view, each), "name")) for each in survey.members}
        survey.published = sorted(names & workspace.published)

    def _visit(self, unread: list[str]) -> None:
        while unread:
            if (each := unread.pop(0)) in self._seen:
                continue
            if manifest_in(self._view, each) is None:
                self._survey.refuses(fault_in(self._view, join(each, MANIFEST)))
                continue
            self._seen[each] = None
            is_fetched = each != self._root or each == self._own
            unread += self._follow_one(each, is_fetched=is_fetched)
            if is_fetched:
                self._add_neighbours(each)

    def _follow_one(self, folder: str, *, is_fetched: bool) -> list[str]:
        survey, workspace = self._survey, self._workspace
        package, manifest = manifest_in(self._view, folder), join(folder, MANIFEST)
        builds = is_fetched and (runs_scripts(package) or "build" in table_at(package, "scripts"))
        survey.runs_scripts |= builds and folder != self._own
        served, found = declared(package, SERVED), []
        for name, span in (declared(package, ("devDependencies",)) | served).items():
            is_wanted, sibling = builds or name in served, workspace.by_name.get(name)
            self._add_named_otherwise(folder, name, span, is_wanted=is_wanted)
            if sibling is None or not self._is_plain(name, sibling):
                if is_wanted and (local := LOCAL.match(span)):
                    found.append(self._follow_path(join(folder, local[1]), manifest))
                    survey.uses_source |= name in served
            elif is_wanted:
                survey.uses(sibling, manifest)
                found.append(sibling)
                self._warn_of_misfit(folder, name, span)
            else:
                # Its name is all that is needed, to keep the installer from asking an index.
                survey.unused.append(sibling)
                survey.needs.append(Need(join(sibling, MANIFEST), manifest))
        if is_fetched:
            self._follow_tsconfig(join(folder, "tsconfig.json"), depth=8)
        return found

    def _is_plain(self, name: str, sibling: str) -> bool:
        package = manifest_in(self._view, sibling)
        is_named = package is None or "name" in package or name == sibling
        return is_named and sibling not in self._workspace.quirks

    def _follow_path(self, path: str, manifest: str) -> str:
        # npm passes a link that leads nowhere, and such a project may never import it.
        self._survey.needs.append(Need(path, manifest, optional=True))
        if not (self._view.is_folder(path) or self._view.is_file(path)):
            self._survey.warnings.append(
                f"{manifest} names {path}, which is not in the source; commit it, or "
                "correct the path"
            )
        return path

    def _follow_tsconfig(self, path: str, depth: int) -> None:
        # It may hold comments, so it is no JSON.
        if depth and (base := _EXTENDS.search(read_text(self._view, path) or "")):
            extended = join(posixpath.dirname(path), base[1].removesuffix(".json") + ".json")
            self._survey.needs.append(Need(extended, path, optional=True))
            self._follow_tsconfig(extended, depth - 1)

    def _warn_of_misfit(self, folder: str, name: str, span: str) -> None:
        sibling = self._workspace.by_name[name]
        if sibling == folder or name in self._workspace.published:
            return
        if not fits(version := at(manifest_in(self._view, sibling), "version"), span):
            self._survey.warnings.append(
                f"{join(folder, MANIFEST)} asks for {name} {span}, and gets {sibling}, which is "
                f"{version}; correct the range or, if the index's {name} is meant, commit a lock "
                "file that has it"
            )

    def _add(self, path: str | None, named_by: str) -> None:
        if path is not None:
            self._further.append(Need(path, join(named_by, MANIFEST), optional=True))

    def _add_named_otherwise(self, folder: str, name: str, span: str, *, is_wanted: bool) -> None:
        """Add what a dependency leads to, other than a sibling by its plain name."""
        for patch in patches_in(span, folder, self._root):
            self._survey.inputs.add(patch)
            self._add(patch, folder)
        sibling = self._workspace.by_name.get(name)
        member = self._member_meant(folder, name, span)
        if member != sibling or (sibling is not None and not self._is_plain(name, sibling)):
            self._add(member, folder)
        local = LOCAL.match(span)
        if local and is_wanted and (sibling is not None or join(folder, local[1]) == self._root):
            self._add(join(folder, local[1]), folder)

    def _member_meant(self, folder: str, name: str, span: str) -> str | None:
        """The member or the root that a manager may link for a dependency."""
        workspace, root = self._workspace, manifest_in(self._view, self._root)
        if (rest := span.removeprefix("workspace:")) != span:
            for path in (join(folder, rest), join(self._root, rest)) if rest else ():
                if path in workspace.members or path == self._root:
                    return path
            name = alias[1] if (alias := _ALIAS.fullmatch(rest)) else name
        if name in workspace.by_name or name != at(root, "name") or not workspace.members:
            return workspace.by_name.get(name)
        return self._root if rest != span or self._links_the_root(name, span) else None

    def _links_the_root(self, name: str, span: str) -> bool:
        """Whether a plain range means the root. Many a root is named after a library."""
        view, root, survey = self._view, self._root, self._survey
        if {":", "/"} & set(span) or name in self._workspace.published:
            return False
        is_member = root in (join(root, each) for each in patterns_at(view, root))
        is_yarns = bool(re.match(r"yarn@[^1]", survey.installer or ""))
        is_locked = survey.file != join(root, MANIFEST)
        may_link = is_member or is_yarns or is_locked
        return may_link and fits(at(manifest_in(view, root), "version"), span)

    def _add_neighbours(self, folder: str) -> None:
        """A manager installs every member that is there, and finds some only through others."""
        for each in self._workspace.within.get(folder, ()):
            self._add(each, folder)
        if folder in self._workspace.quirks:
            for each in upwards(posixpath.dirname(folder)):
                if each in self._workspace.members and patterns_at(self._view, each):
                    self._add(each, folder)

    def _add_the_roots(self, settings: Settings) -> None:
        survey, root = self._survey, self._root
        survey.inputs.update(settings.files)
        for path in (*settings.files, *self._workspace.implied):
            self._add(path, root)
        # Whatever is built may use the root's tools.
        tools = declared(manifest_in(self._view, root), ("devDependencies",))
        has_builds = root != self._own and (survey.has_build or survey.runs_scripts)
        for name, span in (*settings.ranges, *(tools.items() if has_builds else ())):
            if local := LOCAL.match(span):
                self._add(join(root, local[1]), root)
                survey.needs_code = survey.uses_source = True
            elif span.startswith("workspace:") or tools.get(name) == span:
                self._add(self._member_meant(root, name, span), root)
