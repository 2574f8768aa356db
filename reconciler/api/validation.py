"""Validation, with messages that name the field and the remedy and never quote a value."""

import re
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from functools import reduce
from typing import TypeVar
from unicodedata import normalize

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from reconciler.api.model import Json, Model
from reconciler.api.printable import printable
from reconciler.api.schema import child, structural

FieldPath = tuple[str | int, ...]
_M = TypeVar("_M", bound=Model)

_MOST_PROBLEMS = 10
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_CAUSES = {
    "missing": "is required",
    "string_type": "must be text; put it in quotes",
    "string_unicode": "must be valid Unicode text",
    "int_type": "must be a whole number, without quotes",
    "bool_type": "must be true or false, without quotes",
    "list_type": "must be a list, with '- ' before each item",
    "dict_type": "must be a mapping of keys to values",
    "model_type": "must be a mapping of fields; check the indentation",
    "string_too_short": "must not be empty",
    "too_short": "must not be empty",
    "string_too_long": "must be at most {max_length} characters long",
    "too_long": "must have at most {max_length} items",
    "greater_than_equal": "must be at least {ge}",
    "less_than_equal": "must be at most {le}",
    "literal_error": "must be {expected}",
    "value_error": "{error}",
}


class InvalidSpec(ValueError):
    """An object that cannot be used until someone edits it."""


def validate(model: type[_M], obj: Json) -> _M:
    """Reads an object, less its status, by its wire names only."""
    fields = {key: value for key, value in obj.items() if key != "status"}
    if path := _half_a_character(fields):
        raise InvalidSpec(f"{dotted(path)}: {_CAUSES['string_unicode']}")
    try:
        return model.model_validate(fields, by_alias=True, by_name=False)
    except ValidationError as error:
        raise InvalidSpec(_describe(error.errors(), structural(model))) from None


def dotted(path: Sequence[str | int]) -> str:
    steps = (f"[{step}]" if isinstance(step, int) else f".{_field_name(step)}" for step in path)
    return "".join(steps).removeprefix(".")


def _half_a_character(value: object, path: FieldPath = ()) -> FieldPath | None:
    """Where text holds half of a surrogate pair, which JSON can spell and nothing can send."""
    if isinstance(value, str):
        return path if not value.isascii() and _SURROGATE.search(value) else None
    if not isinstance(value, dict | list):
        return None
    for step, inner in value.items() if isinstance(value, dict) else enumerate(value):
        if found := _half_a_character(step, path) or _half_a_character(inner, (*path, step)):
            return found
    return None


def _field_name(key: str) -> str:
    # `{password:hunter2}`, with no space, is one key: show the name, not what follows it.
    name = re.split("[:= ]", key)[0][:80]
    return printable(name, keep="") + ("..." if name != key else "")


def _describe(errors: list[ErrorDetails], schema: Json) -> str:
    problems: dict[FieldPath, str] = {}
    misspelled: set[FieldPath] = set()
    for error in errors:
        path = error["loc"]
        if error["type"] == "extra_forbidden":
            problems[path], meant = _unknown_field(path, schema)
            misspelled.add(meant)
        else:
            problems[path] = _cause(error, reduce(child, path, schema))
    missing = {error["loc"] for error in errors if error["type"] == "missing"}
    lines = [
        f"{dotted(path)}: {cause}"
        for path, cause in problems.items()
        if path not in missing & misspelled
    ]
    if len(lines) > _MOST_PROBLEMS:
        lines[_MOST_PROBLEMS:] = [f"And {len(lines) - _MOST_PROBLEMS} more"]
    return ". ".join(lines).replace("?. ", "? ")


def _cause(error: ErrorDetails, schema: Json) -> str:
    kind, value = error["type"], error["input"]
    if kind == "string_type" and isinstance(value, dict | list):
        return "must be text, not a " + ("list" if isinstance(value, list) else "mapping")
    if kind not in _CAUSES:
        return error["msg"]
    cause = _CAUSES[kind].format(**error.get("ctx", {}))
    if kind == "literal_error" and (guess := nearest(str(value), schema.get("enum", []))):
        return f"{cause}; did you mean {guess!r}?"
    return cause


def _unknown_field(path: FieldPath, schema: Json) -> tuple[str, FieldPath]:
    """The message, and the field that was probably meant."""
    parent, name = path[:-1], str(path[-1])
    valid = list(reduce(child, parent, schema).get("properties", {}))
    homes = [home for home in _fields(schema) if home[-1] == name]
    # A field that exists elsewhere is more likely misplaced than a distant typo.
    if guess := nearest(name, valid, cutoff=0.8 if len(homes) == 1 else 0.6):
        return f"unknown field; did you mean {guess!r}?", (*parent, guess)
    if len(homes) == 1:
        return f"unknown field; did you mean {dotted(homes[0])}?", homes[0]
    return f"unknown field; the fields here are {', '.join(valid)}", ()


def _fields(schema: Json, path: FieldPath = ()) -> Iterator[FieldPath]:
    for name, field in schema.get("properties", {}).items():
        yield (*path, name)
        yield from _fields(field, (*path, name))


def nearest(name: str, valid: Iterable[str], *, cutoff: float = 0.6) -> str | None:
    """The valid name that `name` is most likely a typo of."""
    by_lower_case = {candidate.lower(): candidate for candidate in valid}
    matches = get_close_matches(normalize("NFKC", name).lower(), by_lower_case, n=1, cutoff=cutoff)
    return by_lower_case[matches[0]] if matches else None
