"""Adds to the control port what only its owner may use, and says where that is on loopback."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager
from pathlib import Path

from aiohttp import web
from yarl import URL

from reconciler.control.owner_only import is_loopback
from reconciler.local.console import GITFN, Console
from reconciler.local.files.control_file import ControlFile, published, token_for
from reconciler.local.remote_control import RemoteControl
from reconciler.proxy.listening import HttpServer

Pages = Callable[[str, Callable[[], ControlFile]], web.Application]
"""Makes the dashboard from the token, and from a way to this run that works once it listens."""

_LOOPBACK = "127.0.0.1"
_EVERY_ADDRESS = ("", "0.0.0.0", "::")  # noqa: S104 - recognised, not bound


class OwnerAccess:
    def __init__(self, remote: RemoteControl, state: Path, pages: Pages | None) -> None:
        self._remote, self._state, self._pages = remote, state, pages
        self._token = token_for(state)
        self._where: Future[ControlFile] = Future()

    def added_to(self, app: web.Application) -> web.Application:
        app.add_routes([self._remote.status_route(self._token)])
        app.add_subapp("/api", self._remote.app(self._token))
        if self._pages:
            app.add_subapp("/ui", self._pages(self._token, self._where.result))
        return app

    @contextmanager
    def opened(
        self, control_url: str, gateway_url: str, manifests: Sequence[Path], console: Console
    ) -> Iterator[None]:
        with ExitStack() as stack:
            url = _dialled(control_url)
            if not (is_loopback(URL(url).host) or URL(url).host == "localhost"):
                server = HttpServer(self.added_to(web.Application()), _LOOPBACK, 0)
                server.start()
                stack.callback(server.stop)
                url = f"http://{_LOOPBACK}:{server.port}"
            where = ControlFile(
                url=url,
                gateway=_dialled(gateway_url),
                token=self._token,
                manifests=" ".join(str(path.absolute()) for path in manifests),
            )
            self._where.set_result(where)
            try:
                stack.enter_context(published(where, self._state))
            except OSError as error:
                cause = f"{error.filename}: {error.strerror}"
                console.note(GITFN, f"commands with --local will not find this run: {cause}")
            if self._pages:
                console.say(GITFN, f"Dashboard at {url}/ui/?token={self._token}")
            yield


def _dialled(url: str) -> str:
    """An address to connect to, for one that is listened on."""
    host, _, port = url.removeprefix("http://").rpartition(":")
    return f"http://{_LOOPBACK}:{port}" if host.strip("[]") in _EVERY_ADDRESS else url
