"""Which repository a Function follows, from the flags, the checkout and what it followed before."""

import re
from pathlib import Path

import click

from gitsync import GitError
from gitsync.urls import GitUrl, parse_url
from reconciler.api.model import Json
from reconciler.cli.deploy.checkout import Checkout, find_checkout
from reconciler.cli.deploy.flags import Flags
from reconciler.cli.deploy.spec import given
from reconciler.client.errors import ClientError

_FOR_ONE_HOST = ("auth", "commitStatus")


def checkout_to_follow(flags: Flags, before: Json) -> Checkout | None:
    """A Function that exists moves to a checkout only when `--git` names one."""
    if flags.git is None:
        if before:
            return None
        if checkout := find_checkout(Path.cwd()):
            return checkout
        raise click.UsageError("Give --git URL or --from PATH, or run this in a git checkout.")
    if _parsed(flags.git, "--git").scheme != "file":
        return None
    path = Path(flags.git)
    if path.is_dir() and (checkout := find_checkout(path)):
        return checkout
    raise ClientError(
        "--git must be a URL, such as https://host/path or user@host:path, or a checkout."
    )


def repository_of(before: Json, flags: Flags, checkout: Checkout | None) -> Json:
    """`spec.source.gitRepository`. A sign-in is never carried over to another host."""
    if checkout:
        reference = checkout.branch or checkout.commit
        git = given(url=_remote_of(checkout), reference=reference, baseDir=checkout.folder or "/")
    else:
        if flags.git:
            _refuse_secrets(_parsed(flags.git, "--git"), flags)
        git = given(url=flags.git)
    if git and before and not _is_same_host(before["url"], git["url"]):
        before = {key: value for key, value in before.items() if key not in _FOR_ONE_HOST}
    git = before | git | given(reference=flags.ref, baseDir=flags.dir, interval=flags.interval)
    return _with_options(git, flags)


def _with_options(git: Json, flags: Flags) -> Json:
    """A flag with an empty value removes its field."""
    include = list(filter(None, flags.include)) if flags.include else None
    options = given(tagPrefix=flags.tag_prefix, lfs=flags.lfs, include=include)
    if verify := given(secretName=flags.verify_secret, mode=flags.verify_mode):
        verify = git.get("verify", {}) | verify
        if flags.verify_mode and not verify.get("secretName"):
            raise click.UsageError("--verify-mode needs --verify-secret.")
        options["verify"] = verify if verify["secretName"] else None
    return {key: value for key, value in (git | options).items() if options.get(key, True)}


def url_of(git: Json) -> GitUrl:
    return _parsed(git["url"], "the Function's")


def is_checkout_of(checkout: Checkout, url: str) -> bool:
    try:
        ours, theirs = parse_url(checkout.url or ""), parse_url(url)
    except GitError:
        return False
    paths = {each.path.strip("/").removesuffix(".git") for each in (ours, theirs)}
    return ours.host == theirs.host and len(paths) == 1


def _refuse_secrets(url: GitUrl, flags: Flags) -> None:
    if url.password:
        raise ClientError(
            "--git holds a password, which all who may read the Function would see. "
            "Leave it out of the URL, and give it with --token-stdin."
        )
    # Beside a sign-in it is only a name, as in the clone URLs of Azure DevOps and Bitbucket.
    if url.is_http and url.user and not (flags.token_stdin or flags.auth_secret):
        raise ClientError(
            "--git holds a user name or a token, which all who may read the Function would see. "
            f"Write {url}, and if it needs a token, give it with --token-stdin."
        )


def _remote_of(checkout: Checkout) -> str:
    url = _parsed(checkout.url, "the remote's") if checkout.url else None
    if url is None or url.scheme == "file":
        raise ClientError(
            f"{checkout.root} has no remote that a cluster could reach. Add one and push, "
            "or upload the files with --from ."
        )
    # A developer's own sign-in is no business of the cluster's, and a user name may be a token.
    return str(url) if url.is_http else re.sub(r"(://[^:/@]*):[^/]*@", r"\1@", str(checkout.url))


def _is_same_host(one: str, other: str) -> bool:
    try:
        return parse_url(one).origin == parse_url(other).origin
    except GitError:
        return False


def _parsed(url: str, whose: str) -> GitUrl:
    try:
        return parse_url(url)
    except GitError as error:
        raise ClientError(f"{error.reason}: {whose} {error}") from None
