"""Refusing an oversized message, which pygls by itself would hold in memory."""

import json
from collections.abc import Iterator
from typing import BinaryIO, cast

from pygls.exceptions import JsonRpcInvalidRequest

from brain.frontends.lsp.session import Session
from brain.frontends.stdio import CHUNK_BYTES, skip_message, too_large

# VS Code sends documents of up to 50 MB, whole.
MAX_MESSAGE_BYTES = 64_000_000

_STAND_IN = "brain/oversized"


def register(session: Session) -> None:
    @session.feature(_STAND_IN)
    def refuse(*_: object) -> None:
        raise JsonRpcInvalidRequest(too_large(MAX_MESSAGE_BYTES))


def bounded(stream: BinaryIO) -> BinaryIO:
    return cast(BinaryIO, _Bounded(stream))


class _Bounded:
    """The two methods that pygls reads with."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream

    def readline(self) -> bytes:
        return self._stream.readline(CHUNK_BYTES)

    def read(self, size: int) -> bytes:
        if size <= MAX_MESSAGE_BYTES:
            return self._stream.read(size)
        request_id = skip_message(self._chunks(size))
        stand_in = {"jsonrpc": "2.0", "method": _STAND_IN, "params": {}}
        return json.dumps(stand_in | ({} if request_id is None else {"id": request_id})).encode()

    def _chunks(self, size: int) -> Iterator[bytes]:
        while size and (chunk := self._stream.read(min(size, CHUNK_BYTES))):
            size -= len(chunk)
            yield chunk
