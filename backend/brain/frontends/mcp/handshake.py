"""Serving a client that tries both ways of opening a connection.

Some send `server/discover`, and fall back to `initialize` if the answer is slow, as it is on a
busy machine. The SDK would by then have settled on the newer protocol, and refuse.
"""

from typing import Any

import anyio
from anyio.abc import ObjectSendStream
from mcp import types
from mcp.server.lowlevel import Server
from mcp.shared.message import SessionMessage

Incoming = SessionMessage | Exception


async def run_server(server: Server[Any], incoming: Any, outgoing: Any) -> None:
    """Like `server.run`, but `initialize` straight after `server/discover` starts afresh."""
    async with outgoing, incoming, anyio.create_task_group() as connections:

        def connect() -> ObjectSendStream[Incoming]:
            send, receive = anyio.create_memory_object_stream[Incoming]()
            options = server.create_initialization_options()
            connections.start_soon(server.run, receive, outgoing.clone(), options)
            return send

        connection, previous = connect(), ""
        async for item in incoming:
            method = _requested(item)
            if (previous, method) == ("server/discover", "initialize"):
                await connection.aclose()
                connection = connect()
            previous = method or previous
            await connection.send(item)
        await connection.aclose()


def _requested(item: Incoming) -> str:
    message = item.message if isinstance(item, SessionMessage) else None
    return message.method if isinstance(message, types.JSONRPCRequest) else ""
