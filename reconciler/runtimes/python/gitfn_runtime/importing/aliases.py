"""Second names for modules. An aliased module is loaded once, whichever name imports it."""

import importlib
import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType


class Aliases:
    """An import finder and loader. `real_name` gives None for a name that is no alias."""

    def __init__(self, real_name: Callable[[str], str | None]) -> None:
        self._real_name = real_name

    def find_spec(
        self, name: str, _path: Sequence[str] | None, _target: object = None
    ) -> ModuleSpec | None:
        real = self._real_name(name)
        return ModuleSpec(name, self, loader_state=real) if real else None  # type: ignore[arg-type]

    def create_module(self, _spec: ModuleSpec) -> None:
        return None

    def exec_module(self, stand_in: ModuleType) -> None:
        assert stand_in.__spec__  # noqa: S101
        alias, real = stand_in.__name__, stand_in.__spec__.loader_state
        del sys.modules[alias]  # a circular import must get the real module, not the stand-in
        sys.modules[alias] = importlib.import_module(real)
        # Importing one of these anew would bind it in its package, over any name set since.
        for name, module in sys.modules.copy().items():
            if name.startswith(f"{real}."):
                sys.modules.setdefault(alias + name.removeprefix(real), module)


def cloudevents_1(name: str) -> str | None:
    """Version 2 of the library holds all of version 1, moved to `cloudevents.v1`."""
    package, _, rest = name.partition(".")
    if package != "cloudevents" or rest.partition(".")[0] in ("", "core", "v1"):
        return None
    moved = PathFinder.find_spec("v1", sys.modules[package].__path__)
    return f"cloudevents.v1.{rest}" if moved else None
