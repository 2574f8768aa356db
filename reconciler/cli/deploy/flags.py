"""What `deploy` can be told. A flag that is left out changes nothing."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, get_args

import click

from auth.users_host_keys import KNOWN_HOSTS
from gitsync.content.verification import VerifyMode
from reconciler.api.function.spec import Signature
from reconciler.api.kubernetes.resources import PROFILES
from reconciler.api.runtimes import BUILT_IN
from reconciler.cli.deploy import kafka_flags
from reconciler.cli.options import Callback, Name
from reconciler.cli.plain_http_flag import plain_http_hosts

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


class Assignment(NamedTuple):
    name: str
    value: str | None
    """None removes the entry."""


class _Assignment(click.ParamType[Assignment]):
    name = "assignment"

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> Assignment:
        name, equals, text = value.partition("=")
        if name and equals:
            return Assignment(name, text)
        if not name.endswith("-") or name == "-":
            form = param.metavar if param else "NAME=VALUE"
            self.fail(f"must be {form}, or NAME- to remove one.", param, ctx)
        return Assignment(name[:-1], None)


@dataclass(frozen=True, repr=False)
class Flags:
    git: str | None
    ref: str | None
    tag_prefix: str | None
    dir: str | None
    include: tuple[str, ...]
    interval: str | None
    lfs: bool | None
    verify_secret: str | None
    verify_mode: str | None
    upload: Path | None
    image: str | None
    ssh_key: Path | None
    ssh_cert: Path | None
    known_hosts: Path | None
    github_app_id: str | None
    github_app_key: Path | None
    token_stdin: bool
    username: str | None
    ca_file: Path | None
    plain_http_hosts: tuple[str, ...]
    auth_secret: str | None
    runtime: str | None
    handler: str | None
    signature: str | None
    build: str | None
    command: str | None
    env: tuple[Assignment, ...]
    secret_env: tuple[Assignment, ...]
    mount: tuple[Assignment, ...]
    schedule: tuple[Assignment, ...]
    route: tuple[str, ...]
    kafka_topic: str | None
    kafka_brokers: tuple[str, ...]
    kafka_secret: str | None
    kafka_start_at: str | None
    kafka_retries: int | None
    kafka_dead_letter: str | None
    replicas: int | None
    profile: str | None

    def __post_init__(self) -> None:
        self._at_most_one("git", "upload", "image")
        self._at_most_one("ssh_key", "token_stdin", "github_app_key", "auth_secret")
        self._at_most_one("ssh_key", "ca_file", "auth_secret")
        if self.username is not None and not self.token_stdin:
            raise click.UsageError("--username needs --token-stdin.")
        if ":" in (self.username or ""):
            raise click.BadParameter("cannot hold a colon.", param_hint="--username")
        if self.known_hosts and not self.ssh_key:
            raise click.UsageError("--known-hosts needs --ssh-key.")
        if self.ssh_cert and not self.ssh_key:
            raise click.UsageError("--ssh-cert needs --ssh-key.")
        if bool(self.github_app_id) != bool(self.github_app_key):
            raise click.UsageError("Give both --github-app-id and --github-app-key.")

    @property
    def about_git(self) -> list[str]:
        """The given flags that mean nothing for another source."""
        sign_in = ("ssh_key", "token_stdin", "github_app_key", "ca_file", "auth_secret")
        reading = ("lfs", "verify_secret", "verify_mode")
        return self._given(("ref", "dir", "include", "interval", "tag_prefix", *reading, *sign_in))

    @property
    def about_one_function(self) -> list[str]:
        """The given flags that mean nothing for a set."""
        names = (
            "upload",
            "image",
            "runtime",
            "handler",
            "signature",
            "build",
            "command",
            "profile",
        )
        given = self._given((*names, "env", "secret_env", "mount", "schedule"))
        return given + ["--replicas"] * (self.replicas is not None)

    def _given(self, names: Iterable[str]) -> list[str]:
        given = (name for name in names if getattr(self, name) not in (None, False, ()))
        return ["--" + name.replace("upload", "from").replace("_", "-") for name in given]

    def _at_most_one(self, *names: str) -> None:
        if len(given := self._given(names)) > 1:
            raise click.UsageError(f"Give only one of {' and '.join(given)}.")


def _entries(*names: str, metavar: str, text: str) -> Any:
    return click.option(*names, type=_Assignment(), multiple=True, metavar=metavar, help=text)


_OPTIONS = [
    click.option("--git", metavar="URL", help="The repository, or . for this checkout's remote."),
    click.option("--ref", metavar="REF", help="A branch, a tag, a commit or semver:RANGE."),
    click.option(
        "--tag-prefix", metavar="TEXT", help="What precedes the version in tags; '' for none."
    ),
    click.option("--dir", metavar="FOLDER", help="The Function's folder, from the root."),
    click.option(
        "--include",
        multiple=True,
        metavar="PATH",
        help="A further file or folder, from the root. Replaces the list; '' empties it.",
    ),
    click.option("--interval", metavar="DURATION", help="How often to poll, such as 30s."),
    click.option("--lfs/--no-lfs", default=None, help="Fetch the files that are in Git LFS."),
    click.option(
        "--verify-secret",
        metavar="NAME",
        help="Run only what this Secret's keys signed; '' ends that.",
    ),
    click.option(
        "--verify-mode", type=click.Choice(get_args(VerifyMode)), help="What must be signed."
    ),
    click.option(
        "--from",
        "upload",
        type=click.Path(exists=True, path_type=Path),
        help="A file, a folder or a zip, instead of git.",
    ),
    click.option("--image", metavar="IMAGE", help="A ready image, instead of git."),
    click.option("--ssh-key", type=_FILE, help="Sign in with this private key."),
    click.option("--ssh-cert", type=_FILE, help="The key's certificate, if the host wants one."),
    click.option(
        "--known-hosts", type=_FILE, help=f"The SSH host's keys.  [default: from {KNOWN_HOSTS}]"
    ),
    click.option("--token-stdin", is_flag=True, help="Sign in with a token on standard input."),
    click.option("--username", metavar="NAME", help="The token's user, if the host asks for one."),
    click.option("--github-app-id", metavar="ID", help="Sign in as this GitHub App."),
    click.option("--github-app-key", type=_FILE, help="The App's private key."),
    click.option("--ca-file", type=_FILE, help="Trust this certificate authority."),
    plain_http_hosts,
    click.option("--auth-secret", type=Name(), help="Sign in with a Secret that exists."),
    click.option(
        "--runtime",
        metavar="NAME",
        shell_complete=lambda _, __, start: [name for name in BUILT_IN if name.startswith(start)],
        help=f"{', '.join(BUILT_IN)} or an Environment.  [default: by the files]",
    ),
    click.option(
        "--handler",
        metavar="MODULE.FUNCTION",
        help="Or a static site's folder.  [default: handler.main, or what the project names]",
    ),
    click.option(
        "--signature", type=click.Choice(get_args(Signature)), help="How the handler is called."
    ),
    click.option("--build", metavar="COMMAND", help="Run this after the install; '' removes it."),
    click.option(
        "--command", metavar="COMMAND", help="Start a server of the project's own; '' removes it."
    ),
    _entries("-e", "--env", metavar="NAME=VALUE", text="Set a variable."),
    _entries("--secret-env", metavar="NAME=SECRET/KEY", text="Set a variable from a Secret."),
    _entries("--mount", metavar="SECRET=FOLDER", text="Mount a Secret's keys as files."),
    _entries("--schedule", metavar="NAME=CRON", text="Call the Function at these times."),
    click.option(
        "--route",
        multiple=True,
        metavar="[HOST][/PATH]",
        help="An outside address; / for its own host. Replaces the list; '' empties it.",
    ),
    *kafka_flags.OPTIONS,
    click.option("--replicas", type=click.IntRange(0), metavar="N", help="The number of pods."),
    click.option("--profile", type=click.Choice(list(PROFILES)), help="The pods' CPU and memory."),
]


def with_flags(callback: Callback) -> Callback:
    for option in reversed(_OPTIONS):
        callback = option(callback)
    return callback
