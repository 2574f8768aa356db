"""What `spec.source.gitRepository` asks of gitsync, for the engine and the commands alike."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from auth import ANONYMOUS, CredentialError, read_credentials
from auth.signers import read_keyring
from gitsync import GitError, Source
from gitsync.content.submodule_grant import SubmoduleGrant
from gitsync.content.verification import Verification
from reconciler.api.function.source import GitRepository
from reconciler.api.function.spec import Function
from reconciler.api.sets.membership import membership_of
from reconciler.projects.dependencies import outside_needs

SecretOfField = Callable[[str, str], Mapping[str, bytes]]
"""From a Secret's name, and the field that names it, to its data. Raises if there is none."""


def source_of(git: GitRepository, secret: SecretOfField, scope: str = "") -> Source:
    """Raises GitError for a Secret that cannot be used."""
    credentials, verification = ANONYMOUS, None
    try:
        if auth := git.auth:
            data = secret(auth.secret_name, "auth")
            credentials = read_credentials(auth.type, auth.secret_name, data)
        if verify := git.verify:
            keyring = read_keyring(verify.secret_name, secret(verify.secret_name, "verify"))
            verification = Verification(keyring, verify.mode or "commit")
    except CredentialError as error:
        raise GitError(error.reason, str(error)) from None
    return Source(
        url=git.url,
        reference=git.reference,
        tag_prefix=git.tag_prefix or "",
        base_dir=git.base_dir,
        interval=git.interval_seconds,
        lfs=bool(git.lfs),
        verification=verification,
        credentials=credentials,
        scope=scope,
        include=git.include or (),
        finder=outside_needs,
    )


def as_granted(source: Source, function: Function) -> Source:
    """Limit a member's source to signing in to the submodules that its set allows."""
    membership = membership_of(function)
    if membership is None or membership.has_first_defaults:
        return source
    allowed = "allowed" if membership.preview is None else "previews.allowed"
    grant = SubmoduleGrant(membership.submodules, f"the set's {allowed}.submodules")
    return replace(source, submodules=grant)


def folder_alone(source: Source) -> Source:
    """The source of a revision that has no `folder`: it took nothing from outside baseDir."""
    return replace(source, include=(), finder=None)
