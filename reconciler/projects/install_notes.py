"""What status, `check`, `describe` and `gitfn run` say of a revision's install."""

from reconciler.api.function.revision import Revision
from reconciler.api.function.spec import Function
from reconciler.api.function.variables import ignored_variables
from reconciler.api.runtimes import Language
from reconciler.projects.interpreters import exclusion
from reconciler.projects.layer_key import install_of


def installed_from(revision: Revision, language: Language | None) -> str | None:
    """The file, if anything is installed."""
    if language is None:
        return None
    install = install_of(revision, language)
    is_built = install.has_build and not install.committed
    return install.file if is_built or language in (revision.dependencies or {}) else None


def warnings_of(
    function: Function, revision: Revision | None, language: Language | None
) -> list[str]:
    warnings = ignored_variables(function.spec, language)
    if not (revision and language):
        return warnings
    install = install_of(revision, language)
    warnings += install.warnings or ()
    excluded = (exclusion(*each, function.spec) for each in (install.wants or {}).items())
    return [*warnings, *filter(None, excluded)]
