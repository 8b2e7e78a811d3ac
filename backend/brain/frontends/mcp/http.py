"""The MCP server over Streamable HTTP, for one client on this machine that was handed its token."""

import secrets
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

import uvicorn
from mcp.server.transport_security import TransportSecuritySettings
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from brain.api.core import Brain
from brain.frontends.mcp.server import build_server

_LOOPBACK = "127.0.0.1"
_GRACE_SECONDS = 1


class Endpoint(NamedTuple):
    url: str
    token: str


@contextmanager
def serving(open_brain: Callable[[], Brain]) -> Iterator[Endpoint]:
    """Serve the core tools from a thread, on a free port, until the context ends."""
    # Listening from here on, so a client that is quicker than the thread waits in the backlog.
    with socket.create_server((_LOOPBACK, 0)) as listener:
        address = f"{_LOOPBACK}:{listener.getsockname()[1]}"
        token = secrets.token_urlsafe(32)
        app = build_server(open_brain, core_only=True).streamable_http_app(
            json_response=True,
            stateless_http=True,
            transport_security=TransportSecuritySettings(
                allowed_hosts=[address], allowed_origins=[f"http://{address}"]
            ),
        )
        config = uvicorn.Config(
            _requiring(token, app),
            ws="none",
            log_config=None,
            access_log=False,
            timeout_graceful_shutdown=_GRACE_SECONDS,
        )
        server = uvicorn.Server(config)
        thread = threading.Thread(target=server.run, args=([listener],), name="mcp", daemon=True)
        thread.start()
        try:
            yield Endpoint(f"http://{address}/mcp", token)
        finally:
            server.should_exit = True
            thread.join()


def _requiring(token: str, app: ASGIApp) -> ASGIApp:
    """Loopback alone would let in every other user and program on the machine."""
    expected = f"Bearer {token}".encode()

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "lifespan":
            given = Headers(scope=scope).get("authorization", "").encode()
            if not secrets.compare_digest(given, expected):
                challenge = {"WWW-Authenticate": "Bearer"}
                refusal = PlainTextResponse("the bearer token is missing or wrong", 401, challenge)
                return await refusal(scope, receive, send)
        return await app(scope, receive, send)

    return guarded
