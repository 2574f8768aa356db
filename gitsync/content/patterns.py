"""The lines of an ignore file, matched as git matches them: on bytes.

The libraries make one regular expression of a pattern, whose cost is a power of the number of its
wildcards. Here a path is matched name by name, and no wildcard is ever tried again.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

_TOKEN = re.compile(rb"\*+|\\.|\[[!^]?+\]?+(?:\[:[a-z]+:\]|\\.|[^\]\\])*+\]|.", re.DOTALL)
_MEMBER = re.compile(rb"\[:([a-z]+):\]|\\?(.)(?:-\\?(.))?", re.DOTALL)
_CLASSES = {
    b"alnum": rb"0-9A-Za-z",
    b"alpha": rb"A-Za-z",
    b"blank": rb" \t",
    b"cntrl": rb"\x00-\x1f\x7f",
    b"digit": rb"0-9",
    b"graph": rb"!-~",
    b"lower": rb"a-z",
    b"print": rb" -~",
    b"punct": rb"!-/:-@\[-`{-~",
    b"space": rb" \t\n\r",
    b"upper": rb"A-Z",
    b"xdigit": rb"0-9A-Fa-f",
}
_ANY_NAME = re.compile(rb".*", re.DOTALL)

Step = re.Pattern[bytes] | None
"""Matches one name. None is `**`, which stands for any number of them."""


class _Malformed(Exception):
    pass


@dataclass(frozen=True, slots=True)
class Pattern:
    steps: tuple[Step, ...]
    is_negated: bool
    only_folders: bool

    def matches(self, names: Sequence[bytes], *, is_folder: bool) -> bool:
        last = self.steps[-1]
        if (self.only_folders and not is_folder) or (last and not last.fullmatch(names[-1])):
            return False
        reached: Sequence[int] = [0]  # how many names the steps so far can have taken, ascending
        for step in self.steps:
            if step is None:
                reached = range(reached[0], len(names) + 1)
            else:
                reached = [n + 1 for n in reached if n < len(names) and step.fullmatch(names[n])]
            if not reached:
                return False
        return reached[-1] == len(names)


def parse_patterns(content: bytes) -> Iterator[Pattern]:
    """As in git, a malformed line matches nothing."""
    for line in content.split(b"\n"):
        if not line.startswith(b"#"):
            try:
                yield _parse(line.removesuffix(b"\r"))
            except _Malformed:
                continue


def _parse(line: bytes) -> Pattern:
    names = _split(line.removeprefix(b"!"))
    while names[-1][-1:] == [b" "]:
        names[-1].pop()
    if only_folders := not names[-1]:
        names.pop()
    if not any(names) or line.startswith((b"\\/", b"!\\/")):
        raise _Malformed
    steps = [_step(name) for name in (names if names[0] else names[1:])]
    if b"/" not in b"".join(names[0]) and len(names) == 1:  # with no slash, it holds at any depth
        steps.insert(0, None)
    if steps[-1] is None:  # "a/**" is what is in a, and not a itself
        steps.append(_ANY_NAME)
    return Pattern(tuple(steps), line.startswith(b"!"), only_folders)


def _split(line: bytes) -> list[list[bytes]]:
    """The tokens of each name."""
    names: list[list[bytes]] = [[]]
    for match in _TOKEN.finditer(line):
        if match[0] in {b"[", b"\\"}:
            raise _Malformed
        if match[0] in {b"/", b"\\/"}:
            names.append([])
        else:
            names[-1].append(match[0])
    return names


def _step(tokens: Sequence[bytes]) -> Step:
    if len(tokens) == 1 and tokens[0].startswith(b"**"):
        return None
    runs: list[list[bytes]] = [[]]
    for token in tokens:
        if token.startswith(b"*"):
            runs.append([])
        else:
            runs[-1].append(_one_byte(token))
    first, *rest = map(b"".join, runs)
    # The earliest place for a run between two stars is as good as any, so the group is atomic.
    middle = b"".join(b"(?>.*?%s)" % run for run in rest[:-1])
    return re.compile(first + middle + (b".*" + rest[-1] if rest else b""), re.DOTALL)


def _one_byte(token: bytes) -> bytes:
    if not token.startswith(b"["):
        return b"." if token == b"?" else re.escape(token[-1:])
    is_negated = token[1] in b"!^"
    members = b""
    for name, low, high in _MEMBER.findall(token[1 + is_negated : -1]):
        if name and name not in _CLASSES:
            raise _Malformed
        members += _CLASSES[name] if name else rb"\x%02x-\x%02x" % (low[0], max(low, high)[0])
    return b"[%s%s]" % (b"^" * is_negated, members)
