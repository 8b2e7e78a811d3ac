"""Keeping stray output off a protocol's streams, and oversized input out of memory."""

import json
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

CHUNK_BYTES = 1 << 20

_EDGE_BYTES = 200
_ID = rb'"id"\s*:\s*(-?\d+|"[^"\\]*")\s*'
_PLAIN_MEMBER = rb'"\w+"\s*:\s*"[^"]*"\s*'
_ID_AT_START = re.compile(rb"^\s*\{\s*(?:%b,\s*)*%b," % (_PLAIN_MEMBER, _ID))
_ID_AT_END = re.compile(rb"%b(?:,\s*%b)*\}\s*$" % (_ID, _PLAIN_MEMBER))


@contextmanager
def protocol_streams() -> Iterator[tuple[BinaryIO, BinaryIO]]:
    """Standard input and output, while anything else that prints goes to standard error."""
    sys.stdout.flush()
    wire = os.dup(1)
    os.dup2(2, 1)
    try:
        yield _take_stdin(), os.fdopen(wire, "wb", closefd=False)
    finally:
        sys.stdout.flush()
        os.dup2(wire, 1)


def _take_stdin() -> BinaryIO:
    """Standard input, for the caller alone.

    No child process may read from it. On Windows, a library that touches it as it loads would also
    hang for as long as another thread is waiting for a message.
    """
    wire = os.fdopen(os.dup(0), "rb")
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    return wire


def skip_message(chunks: Iterable[bytes]) -> int | str | None:
    """Read past a JSON-RPC message. Returns its id, which clients put before or after the rest."""
    start = end = b""
    for chunk in chunks:
        start, end = start or chunk[:_EDGE_BYTES], (end + chunk[-_EDGE_BYTES:])[-_EDGE_BYTES:]
    if found := _ID_AT_START.search(start) or _ID_AT_END.search(end):
        with suppress(ValueError):
            request_id: int | str = json.loads(found[1])
            return request_id
    return None


def too_large(limit: int) -> str:
    return f"the message is over the limit of {limit // 1_000_000} MB"
