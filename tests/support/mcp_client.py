"""The official MCP client, talking to a real `brain mcp` process, for synchronous tests."""

import json
import os
from contextlib import contextmanager

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from support.warm import brain_command


class Agent:
    def __init__(self, portal, client):
        self._portal, self._client = portal, client

    def tools(self):
        return self._portal.call(self._client.list_tools).tools

    def prompt(self, name, **arguments):
        return self._portal.call(self._client.get_prompt, name, arguments).messages[0].content.text

    def call(self, tool, /, **arguments):
        return self._call(tool, arguments, is_error=False)

    def refused(self, tool, /, **arguments):
        return self._call(tool, arguments, is_error=True)["error"]

    def _call(self, tool, arguments, is_error):
        result = self._portal.call(self._client.call_tool, tool, arguments)
        assert result.is_error == is_error, result
        assert json.loads(result.content[0].text) == result.structured_content
        return result.structured_content


@contextmanager
def connect(folder, command=(), env=None):
    command = command or [*brain_command(env), "mcp"]
    server = StdioServerParameters(
        command=str(command[0]),
        args=[str(part) for part in command[1:]],
        cwd=folder,
        env={**os.environ, **(env or {})},
    )
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(server)) as client,
    ):
        yield Agent(portal, client)
