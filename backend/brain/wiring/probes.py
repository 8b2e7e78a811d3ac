"""Starting a hook or the MCP server as a host would. Each probe raises BrainError if it fails."""

import json
import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, NamedTuple

from brain import __version__
from brain.agents.json_bytes import json_text
from brain.errors import BrainError
from brain.memory.encoding import decode
from brain.processes import apart, kill_process_tree
from brain.wiring.config import HOOK_TIMEOUT_SECONDS

_HANDSHAKE_SECONDS = 30
_SHELL = ["powershell", "-NoProfile", "-Command"] if sys.platform == "win32" else ["/bin/sh", "-c"]


class _Running(NamedTuple):
    process: "subprocess.Popen[bytes]"
    errors: IO[bytes]

    def send(self, message: Mapping[str, Any], *, last: bool = False) -> None:
        assert self.process.stdin
        with suppress(OSError):  # It has ended already, and its standard error will say why.
            self.process.stdin.write(json.dumps(message).encode() + b"\n")
            if last:
                self.process.stdin.close()

    def complaint(self) -> str:
        """The last line of standard error, which in a traceback is the one that matters."""
        self.errors.seek(0)
        return decode(self.errors.read(), lenient=True).strip().rpartition("\n")[2]

    def request(self, method: str, **params: Any) -> Any:
        assert self.process.stdout
        self.send({"jsonrpc": "2.0", "id": method, "method": method, "params": params})
        while line := self.process.stdout.readline():
            reply = _json_object(line)
            if reply.get("id") == method:
                if "result" not in reply:
                    raise BrainError(f"{method} was refused: {reply.get('error')}")
                return reply["result"]
        raise BrainError(self.complaint() or f"no answer to {method}")


def probe_hook(command: str, payload: Mapping[str, Any], folder: Path) -> None:
    with _start([*_SHELL, command], folder, HOOK_TIMEOUT_SECONDS) as hook:
        assert hook.process.stdout
        hook.send(payload, last=True)
        output = hook.process.stdout.read()
        if hook.process.wait() or hook.complaint():
            raise BrainError(hook.complaint() or f"ended with status {hook.process.returncode}")
        if output.strip():
            _json_object(output)


def probe_server(server: Mapping[str, Any], folder: Path) -> list[str]:
    """Shake hands with an MCP server, and return the names of its tools."""
    command = [server["command"], *server.get("args", ())]
    with _start(command, folder, _HANDSHAKE_SECONDS) as running:
        client = {"name": "brain-doctor", "version": __version__}
        running.request(
            "initialize", protocolVersion="2025-11-25", capabilities={}, clientInfo=client
        )
        running.send({"jsonrpc": "2.0", "method": "notifications/initialized"})
        return [tool["name"] for tool in running.request("tools/list")["tools"]]


@contextmanager
def _start(command: list[str], folder: Path, seconds: float) -> Iterator[_Running]:
    with tempfile.TemporaryFile() as errors:
        try:
            process = subprocess.Popen(
                command,
                bufsize=0,
                cwd=folder,
                env={**os.environ, "BRAIN_HOOK_PROBE": "1"},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                **apart(),
            )
        except OSError as error:
            raise BrainError(f"cannot start {command[0]}: {error.strerror}") from error
        watchdog = threading.Timer(seconds, kill_process_tree, [process])
        watchdog.start()
        with process:
            try:
                yield _Running(process, errors)
            finally:
                watchdog.cancel()
                if process.poll() is None:
                    kill_process_tree(process)


def _json_object(output: bytes) -> dict[str, Any]:
    with suppress(ValueError):
        if isinstance(value := json.loads(output), dict):
            return value
    raise BrainError(f"printed something other than JSON: {json_text(output)[:80]!r}")
