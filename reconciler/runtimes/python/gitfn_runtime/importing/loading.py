"""Imports the handler, or says in one line where and why that failed."""

import contextlib
import functools
import importlib
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

from ..settings import NamedApplication, Settings
from ..surroundings import work_in
from ..termination import HANDLER_DID_NOT_LOAD, give_up
from ..tracebacks import Lines, is_from_import_statement, lines_of, log_failure, own_place
from .source import add_source, initialise_source, locate

NAME_ANOTHER = "correct the name in the project, or name the application in spec.handler"
_COMMIT_AGAIN = ", or commit a change to have the application found"
_CHECK_HANDLER = "check baseDir and spec.handler"


class LoadError(Exception):
    """Its text is `file:line: Kind`, and a message if that can speak of nothing but the source."""


class Loader:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._file = _file_name(settings.module)
        self.handler_name = f"{settings.module}.{settings.function}"
        # What an application's start-up is waiting for, which no thread's stack shows.
        self.awaited: Callable[[], Lines] = list

    def find(self) -> Path:
        """Put the source on the import path, and return the handler's file."""
        return self._find(self._settings.module, "", _CHECK_HANDLER)[1]

    def has_handler(self) -> bool:
        """Whether the handler exists. A module of its name may be there for another purpose."""
        settings = self._settings
        return bool(locate(settings.source, settings.module)) and callable(self._handler)

    def load(self) -> Any:
        if not callable(self._handler):
            raise self.lack_of_function()
        return self._handler

    def load_application(self, named: NamedApplication) -> Any:
        """Import the application that the project names, or call its factory."""
        self.handler_name = f"{named.module}.{named.name}"
        module, file = self._find(named.module, named.folder, NAME_ANOTHER)
        if named.folder:
            work_in(self._settings.source / named.folder)
        found: Any = self._import(module, file)
        for attribute in named.name.split("."):
            found = getattr(found, attribute, None)
        if not callable(found):
            message = f"no application named '{named.name}'; {NAME_ANOTHER}"
            raise self.refusal(message, AttributeError)
        return found() if named.is_factory else found

    @functools.cached_property
    def _handler(self) -> Any:
        settings = self._settings
        remedy = _CHECK_HANDLER + _COMMIT_AGAIN * settings.has_first_defaults
        module, file = self._find(settings.module, "", remedy)
        initialise_source()
        return getattr(self._import(module, file), settings.function, None)

    def _find(self, module: str, folder: str, remedy: str) -> tuple[str, Path]:
        source = self._settings.source
        self._file = str(Path(folder, _file_name(module)))
        module = add_source(source, module, folder)
        if not (file := locate(source / folder, module)):
            raise self.refusal(f"the source has no such file; {remedy}", FileNotFoundError)
        if file.is_relative_to(source):
            self._file = str(file.relative_to(source))
        return module, file

    def _import(self, name: str, file: Path) -> ModuleType:
        with self.blaming():
            module = importlib.import_module(name)
        if Path(getattr(module, "__file__", None) or "").resolve() != file.resolve():
            raise self.refusal(f"another module is called {name}; rename it", ImportError)
        return module

    def lack_of_function(self) -> LoadError:
        name = self._settings.function
        message = f"no function named '{name}'; define it, or name another in spec.handler"
        return self.refusal(message, AttributeError)

    @contextlib.contextmanager
    def blaming(self) -> Iterator[None]:
        """Turn what is raised into a LoadError at the innermost line of the Function's own."""
        try:
            yield
        except LoadError:
            raise
        except BaseException as error:  # sys.exit() in the handler is a failure to load too
            log_failure(error)
            raise self._outline(error) from error

    def _outline(self, error: BaseException) -> LoadError:
        """Any other error's text may hold a secret, so it stays in the log."""
        source, kind = self._settings.source, type(error)
        if isinstance(error, SyntaxError) and str(error.filename).endswith(".py"):
            at_fault = [(str(error.filename), error.lineno)]
            if own_place(at_fault, source):
                return self.refusal(error.msg, kind, at_fault)
        if isinstance(error, ImportError) and is_from_import_statement(error):
            return self.refusal(str(error).replace(f"{source}/", ""), kind, lines_of(error))
        return LoadError(f"{self._place(lines_of(error))}: {kind.__name__}; its text is in the log")

    def refusal(self, message: str, kind: type[BaseException], lines: Lines = ()) -> LoadError:
        return LoadError(f"{self._place(lines)}: {kind.__name__}: {message}")

    def _place(self, lines: Lines) -> str:
        return str(own_place(lines, self._settings.source) or self._file)

    def start_clock(self) -> threading.Timer:
        """Ends the process unless it is cancelled within the time allowed for loading."""
        clock = threading.Timer(self._settings.load_timeout, self._give_up, [threading.get_ident()])
        clock.daemon = True
        if self._settings.load_timeout:
            clock.start()
        return clock

    def _give_up(self, thread: int) -> None:
        stack = traceback.extract_stack(sys._current_frames()[thread])
        lines = [*self.awaited(), *((frame.filename, frame.lineno) for frame in stack)]
        sys.stderr.write("".join(["Still loading, at:\n", *stack.format()]))
        message = (
            f"still loading after {self._settings.load_timeout:g} s; "
            "move slow work into the handler, or raise FUNC_LOAD_TIMEOUT"
        )
        give_up(HANDLER_DID_NOT_LOAD, str(self.refusal(message, TimeoutError, lines)))


def _file_name(module: str) -> str:
    return module.replace(".", "/") + ".py"
