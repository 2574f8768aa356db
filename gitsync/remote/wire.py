"""The messages of git-upload-pack, in protocol versions 0 and 2.

dulwich's clients list the refs again before each fetch and hold all of a version 0 listing in
memory. These few messages, on dulwich's framing, make a poll one request of bounded size.
"""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from dulwich.errors import GitProtocolError, HangupException
from dulwich.protocol import Protocol, pkt_line

from gitsync import git_metrics
from gitsync.errors import ContentRefused, GitError, connection_lost, protocol_error
from gitsync.paths import decode_name, encode_name
from gitsync.references import OBJECT_ID, Selection, Tip
from gitsync.remote.base import Read
from gitsync.remote.object_store import CHUNK
from gitsync.settings import GitSettings, show_size

NO_FILES, NO_TREES = "blob:none", "tree:0"
_FLUSH, _DELIMITER = b"0000", b"0001"
_PACK_DATA, _PROGRESS, _FATAL = b"\1", b"\2", b"\3"
_MAX_CAPABILITIES = 256
_MAX_REF_LINE = 2048
_ANY_OBJECT = frozenset({"allow-reachable-sha1-in-want", "allow-any-sha1-in-want"})
_NO_SUCH_OBJECT = re.compile(
    rb"not our ref|not valid|unadvertised|bad object|(object|want).* not (found|exist)",
    re.IGNORECASE,
)

# At the debug level it logs every packet: private source code, and whatever a server echoes.
logging.getLogger("dulwich.protocol").setLevel(logging.INFO)


class Refused(Exception):
    """The server sent an error in place of an answer. Its words are classified, never shown."""

    def __init__(self, words: bytes) -> None:
        self.words = words
        self.lacks_object = bool(_NO_SUCH_OBJECT.search(words[:500]))
        # Older JGit says this, in version 2 too, of whatever is not the tip of a ref.
        self.wants_tips = b"not valid" in words[:500]


@dataclass(frozen=True, slots=True)
class ServerFeatures:
    """The protocol version and the capabilities that a server has advertised."""

    version: int
    capabilities: frozenset[str]

    @property
    def hash_name(self) -> str:
        return "sha256" if "object-format=sha256" in self.capabilities else "sha1"

    @property
    def sends_any_object(self) -> bool:
        return self.version == 2 or bool(self.capabilities & _ANY_OBJECT)

    @property
    def can_filter(self) -> bool:
        return "filter" in self.capabilities

    def list_request(self, selection: Selection) -> bytes:
        prefixes = (f"ref-prefix {prefix}" for prefix in selection.prefixes)
        return self._command("ls-refs", ["peel", "symrefs", *prefixes])

    def fetch_request(self, ids: Sequence[str], *, shallow: bool, omit: str = "") -> bytes:
        """We never claim to have anything, so there is no negotiation and no thin pack."""
        shallow = shallow and "shallow" in self.capabilities
        filtered = bool(omit) and self.can_filter
        lines = [f"want {object_id}" for object_id in ids]
        lines += ["deepen 1"] * shallow + [f"filter {omit}"] * filtered
        if self.version == 2:
            return self._command("fetch", ["ofs-delta", "no-progress", *lines, "done"])
        # Azure DevOps refuses a client without multi_ack, even one that does not negotiate.
        chosen = [
            *self._first_of("multi_ack_detailed", "multi_ack"),
            *self._first_of("side-band-64k", "side-band"),
            *sorted(self.capabilities & {"ofs-delta", "no-progress", "object-format=sha256"}),
            *["shallow"] * shallow,
            *["filter"] * filtered,
        ]
        lines[0] = " ".join([lines[0], *chosen])
        return _lines(lines) + _FLUSH + _lines(["done"])

    def _first_of(self, *capabilities: str) -> list[str]:
        return [name for name in capabilities if name in self.capabilities][:1]

    def _command(self, name: str, arguments: Iterable[str]) -> bytes:
        head = [f"command={name}", *self._first_of("object-format=sha256")]
        return _lines(head) + _DELIMITER + _lines(arguments) + _FLUSH


class Answer:
    """One stream from a server, read no further than the limit on downloads."""

    def __init__(self, read: Read, settings: GitSettings) -> None:
        self._read_some = read
        self._settings = settings
        self._received = 0
        self._buffer = bytearray()
        self._framing = Protocol(self._read, lambda _: None)

    def greeting(self, selection: Selection) -> tuple[ServerFeatures, dict[str, Tip]]:
        """In version 0 the greeting is also the list of refs."""
        line = self._packet()
        if line and line.startswith(b"# service="):
            line = self._packet() or self._packet()
        if line and line.strip() == b"version 1":
            line = self._packet()
        if not line:  # how an old server shows an empty repository
            return ServerFeatures(0, frozenset()), {}
        if line.strip() == b"version 2":
            return ServerFeatures(2, self._capabilities()), {}
        first, _, rest = line.partition(b"\0")
        capabilities = frozenset(decode_name(rest).split())
        refs = self._collect(chain([first], self._section()), selection)
        for capability in capabilities:
            if capability.startswith("symref=HEAD:") and "HEAD" in refs:
                head = refs["HEAD"] = refs["HEAD"]._replace(ref=capability.partition(":")[2])
                refs.setdefault(head.ref, head)
        return ServerFeatures(0, capabilities), refs

    def refs(self, selection: Selection) -> dict[str, Tip]:
        return self._collect(self._section(), selection)

    def pack(self, server: ServerFeatures) -> Iterator[bytes]:
        """The bytes of the pack. What precedes it matters only to a client that has history."""
        banded = server.version == 2 or server.capabilities & {"side-band-64k", "side-band"}
        packet = self._packet() or b""
        while packet[:1] not in {_PACK_DATA, _PROGRESS, _FATAL}:
            if not banded and packet.strip() == b"NAK":
                yield from iter(lambda: self._read(CHUNK), b"")
                return
            packet = self._packet() or b""
        for band in chain([packet], self._section()):
            if band.startswith(_FATAL):
                raise Refused(band)
            if band.startswith(_PACK_DATA):
                yield band[1:]

    def _capabilities(self) -> frozenset[str]:
        found: set[str] = set()
        for line in self._section():
            text = decode_name(line[:_MAX_REF_LINE]).strip()
            found.update(text[6:].split() if text.startswith("fetch=") else [text])
            if len(found) > _MAX_CAPABILITIES:
                raise protocol_error("the list of capabilities does not end")
        return frozenset(found)

    def _collect(self, lines: Iterable[bytes], selection: Selection) -> dict[str, Tip]:
        refs: dict[str, Tip] = {}
        for line in lines:
            object_id, _, rest = decode_name(line[:_MAX_REF_LINE]).rstrip("\n").partition(" ")
            listed_name, *attributes = rest.split(" ")
            name = listed_name.removesuffix("^{}")
            if name not in selection or object_id == "unborn":
                continue
            details = dict(attribute.partition(":")[::2] for attribute in attributes)
            commit = details.get("peeled", object_id)
            if not (OBJECT_ID.fullmatch(object_id) and OBJECT_ID.fullmatch(commit)):
                raise protocol_error("a ref has no object id")
            is_peeled_line = name != listed_name and name in refs
            target = details.get("symref-target", name)
            refs[name] = Tip(commit, refs[name].object_id if is_peeled_line else object_id, target)
            refs.setdefault(target, refs[name])
            if len(refs) > self._settings.max_objects:
                raise GitError(
                    "RepositoryTooLarge",
                    f"the repository has more than {self._settings.max_objects} tags or branches; "
                    "follow one by name, or ask the operator to raise max_objects",
                )
        return refs

    def _section(self) -> Iterator[bytes]:
        return iter(self._packet, None)

    def _packet(self) -> bytes | None:
        try:
            packet = self._framing.read_pkt_line()
        except HangupException:
            raise connection_lost() from None
        except (GitProtocolError, ValueError):
            raise protocol_error("a packet is malformed or cut short") from None
        if packet and packet.startswith(b"ERR "):
            raise Refused(packet)
        return packet

    def _read(self, size: int) -> bytes:
        while len(self._buffer) < size and (chunk := self._read_some(CHUNK)):
            self._buffer += chunk
            self._received += len(chunk)
            git_metrics.RECEIVED_BYTES.inc(len(chunk))
            if self._received > self._settings.max_download_size:
                raise ContentRefused(
                    "DownloadTooLarge",
                    f"the download passed {show_size(self._settings.max_download_size)}; remove "
                    "large files, turn on uploadpack.allowFilter on the server if they are outside "
                    "baseDir, or ask the operator to raise max_download_size",
                )
        data = bytes(self._buffer[:size])
        del self._buffer[:size]
        return data


def _lines(lines: Iterable[str]) -> bytes:
    return b"".join(pkt_line(encode_name(line) + b"\n") for line in lines)
