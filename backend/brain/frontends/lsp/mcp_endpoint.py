"""MCP for the editor's own agent, from this process. The other side is extension/src/mcp*.ts."""

import asyncio
import os
import threading
from pathlib import Path
from typing import TypedDict

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from brain.api.core import Brain
from brain.frontends.lsp.protocol import path_parameter, text_parameter
from brain.frontends.lsp.session import Session
from brain.wiring import editors
from brain.workspace import Workspace

ROUTE_REQUEST = "brain/mcpRoute"
ENDPOINT_REQUEST = "brain/mcpEndpoint"
ACTIVE_FILE = "brain/activeFile"


class Route(TypedDict):
    wanted: bool
    files: list[str]


def register(session: Session) -> None:
    endpoint = _Endpoint(session)

    @session.feature(ENDPOINT_REQUEST)
    async def address(_session: Session, _params: object) -> dict[str, str]:
        started = await asyncio.to_thread(endpoint.start)
        message = f"process {os.getpid()} serves MCP at {started['url']}"
        session.window_log_message(types.LogMessageParams(types.MessageType.Info, message))
        return started

    @session.feature(ACTIVE_FILE)
    def active_file(_session: Session, params: object) -> None:
        endpoint.active_file = path_parameter(params)

    session.feature(ROUTE_REQUEST)(route)


async def route(session: Session, params: object) -> Route:
    """Whether the extension should register a server, and the files that could change that."""
    host = text_parameter(params, "host")
    version = text_parameter(params, "version")
    user_config = Path(text_parameter(params, "userConfig"))
    if host not in ("vscode", "cursor"):
        raise JsonRpcInvalidParams("host must be vscode or cursor")

    def decide(workspace: Workspace) -> Route:
        # Editors read the folder that is open, which may be only a part of the project.
        folder = session.folder
        if host == "cursor":
            lists = editors.cursor_server_lists(folder)
        else:
            lists = editors.vscode_server_lists(folder, user_config, version)
        # Before set-up, an agent's first save would put a store where nobody asked for one.
        wanted = workspace.layout.exists and not any(each.names_us() for each in lists)
        return {"wanted": wanted, "files": [str(each.path) for each in lists]}

    return await session.peek(decide)


class _Endpoint:
    def __init__(self, session: Session) -> None:
        self.active_file: Path | None = None
        self._session = session
        self._address: dict[str, str] | None = None
        self._starting = threading.Lock()

    def start(self) -> dict[str, str]:
        """Call this on a thread: the MCP SDK takes a second to import."""
        from brain.frontends.mcp.http import serving

        with self._starting:
            if self._address is None:
                endpoint = self._session.resources.enter_context(serving(self._open_brain))
                self._address = endpoint._asdict()
            return self._address

    def _open_brain(self) -> Brain:
        brain = self._session.open_brain()
        file = self.active_file
        brain.open_file = (brain.workspace.relative(file) if file else None) or ""
        return brain
