"""An MCP client on bare pipes, for what the official one hides: the process, and raw input."""

import itertools
import json
import subprocess
from contextlib import contextmanager, suppress


class ServerGoneError(Exception):
    pass


@contextmanager
def mcp_server(folder, **options):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    process = subprocess.Popen(["brain", "mcp"], cwd=folder, **pipes, **options)
    try:
        yield Wire(process)
    finally:
        with suppress(OSError):
            process.stdin.close()
        process.wait(60)
        process.stdout.close()


class Wire:
    def __init__(self, process):
        self.process = process
        self._ids = itertools.count()

    def greet(self):
        client = {"name": "test", "version": "1"}
        self.request("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
        self.write(b'{"jsonrpc":"2.0","method":"notifications/initialized"}\n')
        return self

    def call(self, tool, /, **arguments):
        """The tool's result, which has an `error` if it refused."""
        answer = self.request("tools/call", name=tool, arguments=arguments)
        return answer["result"]["structuredContent"]

    def request(self, method, **params):
        message = {"jsonrpc": "2.0", "id": next(self._ids), "method": method, "params": params}
        self.write(json.dumps(message).encode() + b"\n")
        return self.read()

    def write(self, data):
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def read(self):
        if not (line := self.process.stdout.readline()).endswith(b"\n"):
            raise ServerGoneError
        return json.loads(line)
