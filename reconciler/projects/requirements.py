"""requirements.txt, read as pip reads it."""

import posixpath
import re
import shlex
from collections.abc import Iterator
from urllib.parse import unquote

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from gitsync import RepositoryView
from reconciler.api.runtimes import LANGUAGES
from reconciler.projects.project_files import join, read_text
from reconciler.projects.survey import Survey

UNNAMED = "?"
_SHORT = {"-r": "--requirement", "-c": "--constraint", "-e": "--editable", "-f": "--find-links"}
_SHORT |= {"-i": "--index-url", "-C": "--config-settings"}
_WITH_VALUE = {*_SHORT.values(), "--extra-index-url", "--trusted-host", "--hash", "--use-feature"}
_WITH_VALUE |= {"--no-binary", "--only-binary"}
_FLAGS = {"--pre", "--no-index", "--prefer-binary", "--require-hashes"}
_SAME_IN_UV = {"--requirement", "--constraint", "--editable", "--hash"}
_LONGEST_LINE = 1 << 16  # shlex takes quadratic time
_URL = re.compile(r"(?!(git\+)?file:)[a-z][a-z0-9+.-]*://", re.IGNORECASE)
_NAMED = re.compile(r"[\w.-]+\s*(\[[^]]*\])?\s*@\s*")
_ARCHIVE = re.compile(r"\.(whl|zip|tgz|tar(\.\w+)?)$")
_PROJECT_ROOT = re.compile(r"^(file:/*\$\{PROJECT_ROOT\}|\{root:uri\})")


def survey_requirements(view: RepositoryView, folder: str, survey: Survey) -> list[str]:
    """Returns the paths that it installs."""
    first = join(folder, "requirements.txt")
    survey.file, survey.installer = first, "uv"
    survey.inputs.add(first)
    paths, unread = [], [first]
    while unread:
        file = unread.pop()
        if (text := read_text(view, file)) is None and view.is_file(file):
            survey.has_work = survey.uses_source = True
            survey.installer = "pip"
            survey.listed.add(UNNAMED)
        for option, value in _entries(text or ""):
            survey.has_work = True
            if option and option not in _SAME_IN_UV:
                survey.installer = "pip"
            if option in ("", "--editable"):
                paths += _survey_requirement(value, folder, file, survey)
            elif included := _survey_option(option, value, file, survey):
                unread.append(included)
    return paths


def local_path(requirement: str) -> str | None:
    """The file or folder that a requirement names, if it names one."""
    named = _NAMED.match(requirement)
    target = re.split("[;#]", requirement[named.end() if named else 0 :])[0].strip()
    target = _PROJECT_ROOT.sub(".", re.sub(r"\[[^][]*\]$", "", target))
    if _URL.match(target):
        return None
    if "file:" in target:
        return unquote(target.partition("file:")[2])
    return target if "/" in target or target.startswith(".") or is_archive(target) else None


def is_archive(name: str) -> bool:
    return bool(_ARCHIVE.search(name))


def parse_requirement(text: str) -> Requirement | None:
    try:
        return Requirement(text)
    except (InvalidRequirement, RecursionError):
        return None


def _survey_requirement(value: str, folder: str, file: str, survey: Survey) -> list[str]:
    path, requirement = local_path(value), parse_requirement(value)
    if requirement and (requirement.url or path is None):
        survey.listed.add(canonicalize_name(requirement.name))
    elif path is None or not _is_in_repository(path):
        survey.listed.add(UNNAMED)
    if path is None:
        survey.uses_source |= not (_URL.match(value) or requirement)
    elif _is_in_repository(path):
        # Unlike an included file, it counts from where the installer runs. A marker may skip it.
        survey.uses(join(folder, path), file, optional=";" in value)
        return [join(folder, path)]
    else:
        survey.uses_source |= "file:" in value or _may_be_source(path)
    return []


def _survey_option(option: str, value: str, file: str, survey: Survey) -> str | None:
    """Returns a further file to read."""
    names_a_path = option in ("--requirement", "--constraint", "--find-links")
    if option == "--requirement" and (_URL.match(value) or not _is_in_repository(value)):
        survey.listed.add(UNNAMED)
    if not names_a_path or _URL.match(value):
        survey.uses_source |= option not in _WITH_VALUE | _FLAGS or value.startswith("file:")
    elif not _is_in_repository(value):
        survey.uses_source |= _may_be_source(value)
    elif option == "--find-links":
        survey.uses(join(posixpath.dirname(file), value), file, optional=True)
    elif (path := join(posixpath.dirname(file), value)) not in survey.inputs:
        survey.reads(path, file)
        return path
    return None


def _is_in_repository(path: str) -> bool:
    return not (path.startswith(("/", "~", "file:")) or "${" in path)


def _may_be_source(path: str) -> bool:
    """Any other absolute path is in the image."""
    return not path.startswith("/") or path.startswith(LANGUAGES["python"].source_dir)


def _entries(text: str) -> Iterator[tuple[str, str]]:
    """Each option with its value. A requirement has "" for its option, and a fault has "?"."""
    joined = ""
    for physical in [*text.splitlines(), ""]:
        is_comment = physical.lstrip().startswith("#")
        if physical.endswith("\\") and not is_comment:
            joined += physical.strip("\\")
            continue
        line = re.sub(r"(^|\s)#.*", "", joined + " " * is_comment + physical).strip()
        joined = ""
        if len(line) > _LONGEST_LINE:
            yield "?", ""
            continue
        requirement, *options = re.split(r"(?:^|\s)(?=-)", line, maxsplit=1)
        if requirement:
            yield "", requirement.strip()
        try:
            yield from _options(iter(shlex.split("".join(options))))
        except ValueError:
            yield "?", ""


def _options(words: Iterator[str]) -> Iterator[tuple[str, str]]:
    for word in words:
        option, _, value = word.partition("=")
        if word[:2] in _SHORT:
            option, value = _SHORT[word[:2]], word[2:]
        if option in _WITH_VALUE:
            yield option, value or next(words, "")
        else:
            yield (option if option in _FLAGS else "?"), ""
