"""Bytes to documents: encodings, JSON and YAML.

Scalars are read as kubectl reads them, but remember how they were typed, so that `1.10` can
stay "1.10" where text is wanted. No message quotes the file, which may hold secrets.
"""

import json
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import yaml

from auth.text import decode_text
from reconciler.api.validation import dotted

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_DEEPEST = 100
# What aliases may expand to. The API server takes no larger object than the first.
_DOCUMENT_ALIAS_MIB = 3
_FILE_ALIAS_MIB = 32
_BYTES_PER_VALUE = 16

_DOCUMENT_START = re.compile(r"^(?=---(?:\s|$))", re.MULTILINE)
# It comes before its document's "---", so the split would leave it with the one before.
_DIRECTIVE = re.compile(r"^%YAML .*", re.MULTILINE)
# YAML's flow style has the same brackets, but no need to quote a key.
_JSON_START = re.compile(r'[\s\[]*\{\s*"')
_NOT_SPACE = re.compile(r"\S")
_ODD_SPACE = re.compile(r"(?:^ *|:)[^\S ]")
_NULLS = {"", "~", "null", "Null", "NULL"}
_BOOLEANS = {
    spelling: value
    for value, words in {
        True: ("y", "yes", "true", "on"),
        False: ("n", "no", "false", "off"),
    }.items()
    for word in words
    for spelling in (word, word.title(), word.upper())
}
_INTEGER = re.compile(r"[-+]?(0[xX][0-9a-fA-F]+|0[bB][01]+|0[oO][0-7]+|0|[1-9][0-9]*)")
_OCTAL = re.compile(r"[-+]?0[0-7]+")
_FLOAT = re.compile(r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?")
_LONGEST_NUMBER = 300
_TEXT_TAGS = {"!", "tag:yaml.org,2002:str"}
_OTHER_TAGS = {f"tag:yaml.org,2002:{tag}" for tag in ("int", "float", "bool", "null", "map", "seq")}


@dataclass(frozen=True)
class Unquoted:
    """A scalar that YAML or JSON takes for a number or a boolean."""

    text: str
    value: bool | int | float


@dataclass(frozen=True)
class Document:
    line: int
    content: Any


class Unreadable(Exception):
    """A file or a document with broken syntax."""


@dataclass
class _Expanded:
    """The bytes that a file's aliases have stood for so far."""

    size: int = 0


def is_read_as_text(plain: str) -> bool:
    """Whether a scalar may go without quotes."""
    return isinstance(_scalar(plain), str)


def read_documents(data: bytes) -> list[Document | Unreadable]:
    """Every document that is not empty, or why it cannot be read."""
    try:
        text = decode_text(data)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        return [Unreadable(f"line {line}: not valid Unicode text; save the file as UTF-8")]
    text = _DIRECTIVE.sub("", text.replace("\r\n", "\n").replace("\r", "\n"))
    documents: list[Document | Unreadable] = []
    line, expanded = 1, _Expanded()
    # Splitting first keeps a syntax error from hiding the documents after it.
    for part in _DOCUMENT_START.split(text):
        try:
            found = _read_part(part, line, expanded)
            documents += [each for each in found if each.content is not None]
        except Unreadable as error:
            documents.append(error)
        line += part.count("\n")
    return documents


def _read_part(text: str, line: int, expanded: _Expanded) -> list[Document]:
    body = text.removeprefix("---")
    if not _JSON_START.match(body):
        return _read_yaml(text, line, expanded)
    try:
        return list(_read_json(body, line))
    except json.JSONDecodeError as error:
        where = f"line {line + error.lineno - 1}, column {error.colno}"
        raise Unreadable(f"{where}: invalid JSON: {error.msg}") from None
    except RecursionError:
        raise Unreadable(f"line {line}: nested more than {_DEEPEST} levels deep") from None


def _read_json(text: str, line: int) -> Iterator[Document]:
    """Reads values one after another, as `jq` writes them."""

    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        for key, value in pairs:
            _add(mapping, key, value, f"the document at line {line}")
        return mapping

    decoder = json.JSONDecoder(
        parse_int=_scalar, parse_float=_scalar, parse_constant=str, object_pairs_hook=unique
    )
    end = 0
    while start := _NOT_SPACE.search(text, end):
        line += text.count("\n", end, start.start())
        content, end = decoder.raw_decode(text, start.start())
        _measure(content, line)
        yield Document(line, content)
        line += text.count("\n", start.start(), end)


def _read_yaml(text: str, line: int, expanded: _Expanded) -> list[Document]:
    try:
        return list(_Builder(yaml.parse(text, _LOADER), line, expanded).documents())
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        row, column = (mark.line, mark.column) if mark else (0, 0)
        cause = ", ".join(filter(None, [error.context, error.problem]))
        hint = _hint(text.split("\n")[max(row - 2, 0) : row + 1])
        raise Unreadable(
            f"line {line + row}, column {column + 1}: invalid YAML: {cause}; {hint}"
        ) from None
    except yaml.YAMLError:
        raise Unreadable(
            f"the document at line {line} holds control characters; is this a text file?"
        ) from None


def _hint(lines: list[str]) -> str:
    """Guesses the remedy from the line at fault and the two before it."""
    if any(line.startswith("```") for line in lines):
        return "remove the Markdown ``` lines"
    if any("\ufeff" in line for line in lines):
        return "remove the byte order mark that joining files has left here"
    if any(line.lstrip().startswith("//") for line in lines):
        return "remove the // comment"
    if any(_ODD_SPACE.search(line) for line in lines):
        return "use plain spaces, not tabs or no-break spaces"
    return "check the indentation, and quote values that hold ': ' or start with punctuation"


class _Builder:
    """Builds values from the parser's events, since PyYAML's own loaders forget the spelling."""

    def __init__(self, events: Iterator[Any], first_line: int, expanded: _Expanded) -> None:
        self._events = events
        self._first_line = first_line
        self._anchors: dict[str, Any] = {}
        self._expanded = expanded
        self._expanded_before = expanded.size

    def documents(self) -> Iterator[Document]:
        for event in self._events:
            if isinstance(event, yaml.NodeEvent):
                yield Document(self._line(event), self._value(event, 0))

    def _line(self, event: Any) -> int:
        return self._first_line + int(event.start_mark.line)

    def _fail(self, event: Any, cause: str) -> Unreadable:
        return Unreadable(f"line {self._line(event)}: {cause}")

    def _value(self, event: Any, depth: int) -> Any:
        if depth > _DEEPEST:
            raise self._fail(event, f"nested more than {_DEEPEST} levels deep")
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event, depth)
        if event.tag and event.tag not in _TEXT_TAGS | _OTHER_TAGS:
            raise self._fail(event, "unsupported YAML tag; quote a value that starts with '!'")
        value: Any
        if isinstance(event, yaml.ScalarEvent):
            is_text = event.tag in _TEXT_TAGS or (event.style and not event.tag)
            value = event.value if is_text else _scalar(event.value)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self._value(item, depth + 1) for item in self._children()]
        else:
            value = self._mapping(depth + 1)
        if event.anchor:
            self._anchors[event.anchor] = value
        return value

    def _children(self) -> Iterator[Any]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield event

    def _alias(self, event: Any, depth: int) -> Any:
        if event.anchor not in self._anchors:
            raise self._fail(event, "unknown YAML alias; quote a value that starts with '*'")
        if self._expanded.size > _FILE_ALIAS_MIB << 20:
            raise self._too_much(event, f"{_FILE_ALIAS_MIB} MiB in one file")
        self._expanded.size += _measure(self._anchors[event.anchor], self._line(event), depth)
        if self._expanded.size - self._expanded_before > _DOCUMENT_ALIAS_MIB << 20:
            raise self._too_much(event, f"{_DOCUMENT_ALIAS_MIB} MiB in one document")
        return self._anchors[event.anchor]

    def _too_much(self, event: Any, limit: str) -> Unreadable:
        return self._fail(event, f"the aliases expand to too much data, over {limit}; use fewer")

    def _mapping(self, depth: int) -> dict[str, Any]:
        own: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        for key in self._children():
            if not isinstance(key, yaml.ScalarEvent):
                raise self._fail(key, "a key must be text; is a {{ template }} left unrendered?")
            value = self._value(next(self._events), depth)
            if key.value != "<<" or key.style:
                _add(own, key.value, value, f"line {self._line(key)}")
                continue
            for source in value if isinstance(value, list) else [value]:
                if not isinstance(source, dict):
                    raise self._fail(key, "'<<' can merge only mappings")
                merged = source | merged
        return merged | own


def _add(mapping: dict[str, Any], key: str, value: Any, where: str) -> None:
    if key in mapping:
        hint = "is a '---' line missing?" if key in {"apiVersion", "kind"} else "keep one"
        raise Unreadable(f"{where}: {dotted([key])} is given twice; {hint}")
    mapping[key] = value


def _measure(value: Any, line: int, depth: int = 0) -> int:
    """About the size when written out. Refuses what is too deep to walk."""
    if depth > _DEEPEST:
        raise Unreadable(f"line {line}: nested more than {_DEEPEST} levels deep")
    if isinstance(value, dict):
        value = [*value, *value.values()]
    if isinstance(value, list):
        return _BYTES_PER_VALUE + sum(_measure(item, line, depth + 1) for item in value)
    return _BYTES_PER_VALUE + len(value.text if isinstance(value, Unquoted) else str(value))


def _scalar(text: str) -> Unquoted | str | None:
    if text in _NULLS:
        return None
    if text in _BOOLEANS:
        return Unquoted(text, _BOOLEANS[text])
    if len(text) > _LONGEST_NUMBER or text.startswith("_"):
        return text
    digits = text.replace("_", "")
    if _OCTAL.fullmatch(digits):
        return Unquoted(text, int(digits, 8))
    if _INTEGER.fullmatch(digits):
        return Unquoted(text, int(digits, 0))
    if _FLOAT.fullmatch(digits) and math.isfinite(number := float(digits)):
        return Unquoted(text, int(number) if number.is_integer() else number)
    return text
