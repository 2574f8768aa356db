"""TLS contexts from PEM text."""

import functools
import os
import re
import ssl
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

_PEM_BLOCK = re.compile(rb"-----BEGIN [^-]+-----[^-]*(?:-----END [^-]+-----)?")


def tls_context(ca: bytes, certificate: bytes, key: bytes) -> ssl.SSLContext:
    """A client context that trusts the system's authorities and `ca`."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.load_default_certs()
    # As in curl and git, an intermediate or the server's own certificate may be the anchor.
    context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
    context.post_handshake_auth = True
    _load(context, ca, certificate, key)
    return context


@functools.lru_cache(maxsize=256)
def check_tls(ca: bytes, certificate: bytes, key: bytes) -> None:
    """Raise what `tls_context` would, without the cost of loading the system's authorities."""
    _load(ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT), ca, certificate, key)


def _load(context: ssl.SSLContext, ca: bytes, certificate: bytes, key: bytes) -> None:
    if ca:
        # Bundles have comments in any language, and `cadata` takes only ASCII. A consumer's pod
        # may have nowhere to write a file.
        context.load_verify_locations(cadata=b"\n".join(_PEM_BLOCK.findall(ca)).decode("ascii"))
    if certificate:
        with _as_file(certificate + b"\n" + key + b"\n") as path:
            # Without a password OpenSSL would prompt for one on the terminal.
            context.load_cert_chain(path, password="")


@contextmanager
def _as_file(content: bytes) -> Iterator[str]:
    """A path from which OpenSSL can read a key. On Linux it is on no disk."""
    if hasattr(os, "memfd_create"):
        with os.fdopen(os.memfd_create("pem"), "wb", buffering=0) as memory:
            memory.write(content)
            yield f"/proc/self/fd/{memory.fileno()}"
    else:
        with tempfile.NamedTemporaryFile(buffering=0) as file:
            file.write(content)
            yield file.name
