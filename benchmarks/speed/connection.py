"""One server process behind the official MCP client, with a stopwatch."""

import os
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any, NamedTuple

import psutil
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client

from brain.errors import BrainError

_PATIENCE_SECONDS = 1800


class Reply(NamedTuple):
    text: str
    seconds: float


class Connection(NamedTuple):
    client: Client
    process: psutil.Process
    spawned_at: float
    seconds_to_initialize: float

    async def call(self, tool: str, **arguments: Any) -> Reply:
        started = time.perf_counter()
        result = await self.client.call_tool(tool, arguments)
        seconds = time.perf_counter() - started
        text = "".join(part.text for part in result.content if part.type == "text")
        if result.is_error:
            raise BrainError(f"{tool} failed: {text[:300]}")
        return Reply(text, seconds)

    async def tool_list_bytes(self) -> int:
        listed = await self.client.list_tools()
        return len(listed.model_dump_json(by_alias=True, exclude_none=True).encode())

    def resident_bytes(self) -> int:
        return self.process.memory_info().rss


@asynccontextmanager
async def connect(
    command: list[str | Path], home: Path, variables: dict[str, str]
) -> AsyncIterator[Connection]:
    """The server runs in `home`/project. Of our environment, the client passes on only PATH,
    the shell, the terminal and the user's name."""
    (home / "project").mkdir(parents=True, exist_ok=True)
    program, *arguments = map(str, command)
    server = StdioServerParameters(
        command=program, args=arguments, cwd=home / "project", env={"HOME": str(home), **variables}
    )
    others = set(psutil.Process().children())
    with open(os.devnull, "w") as log:
        spawned_at = time.perf_counter()
        # Checking results against their schemas would charge the client's time to some servers.
        async with Client(
            stdio_client(server, log),
            mode="legacy",
            validate_tool_results=False,
            read_timeout_seconds=_PATIENCE_SECONDS,
        ) as client:
            seconds = time.perf_counter() - spawned_at
            (process,) = set(psutil.Process().children()) - others
            yield Connection(client, process, spawned_at, seconds)
