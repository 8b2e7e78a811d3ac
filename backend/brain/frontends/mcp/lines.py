"""The standard streams, for the SDK.

By itself it would hold a line of any length in memory, and pass each reply through a thread twice.
"""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from typing import BinaryIO

import anyio
from mcp import types
from mcp.shared.message import SessionMessage

from brain.frontends.stdio import CHUNK_BYTES, skip_message, too_large

# The largest note fits, even with every character escaped.
MAX_MESSAGE_BYTES = 10_000_000


class Lines:
    """Each message of a legal size. Any other is refused through `reply`."""

    reply: Callable[[SessionMessage], Awaitable[None]]

    def __init__(self, wire: BinaryIO) -> None:
        self._wire = wire

    async def __aiter__(self) -> AsyncIterator[str]:
        while line := await anyio.to_thread.run_sync(self._wire.readline, MAX_MESSAGE_BYTES + 1):
            if len(line) <= MAX_MESSAGE_BYTES:
                yield line.decode(errors="replace")
                continue
            request_id = await anyio.to_thread.run_sync(skip_message, self._whole_line(line))
            error = types.ErrorData(
                code=types.INVALID_REQUEST, message=too_large(MAX_MESSAGE_BYTES)
            )
            refusal = types.JSONRPCError(jsonrpc="2.0", id=request_id, error=error)
            await self.reply(SessionMessage(refusal))

    def _whole_line(self, chunk: bytes) -> Iterator[bytes]:
        yield chunk
        while not chunk.endswith(b"\n") and (chunk := self._wire.readline(CHUNK_BYTES)):
            yield chunk


class Replies:
    def __init__(self, wire: BinaryIO) -> None:
        self._wire = wire

    async def write(self, text: str) -> None:
        self._wire.write(text.encode())

    async def flush(self) -> None:
        self._wire.flush()
