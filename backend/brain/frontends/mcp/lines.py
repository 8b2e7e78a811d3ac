"""Standard input for the SDK, which by itself would hold a line of any length in memory."""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterator

import anyio
from mcp import types
from mcp.shared.message import SessionMessage

from brain.frontends.stdio import CHUNK_BYTES, skip_message, take_stdin, too_large

# The largest note fits, even with every character escaped.
MAX_MESSAGE_BYTES = 10_000_000


class Lines:
    """Each message of a legal size. Any other is refused through `reply`."""

    reply: Callable[[SessionMessage], Awaitable[None]]

    def __init__(self) -> None:
        self._wire = take_stdin()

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
