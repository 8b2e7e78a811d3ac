import json
import os
import subprocess
from pathlib import Path
from uuid import uuid4

from brain.hosts.codex import HOST
from brain.wiring.project import Project
from brain.workspace import Workspace
from support.clients.base import Client, Mcp, Run, Write, installed

_SETTINGS = """\
model = "gpt-5.5"
model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
# Wait for servers. They otherwise join after a second or so, which a script outruns.
mcp_optional_startup_grace_ms = 0

[features]
apps = false
daemon_auto_start = false
daemon_updates = false
plugins = false
shell_snapshot = false

[model_providers.mock]
name = "mock"
base_url = "{url}/v1"
env_key = "MOCK_KEY"
wire_api = "responses"
"""


_CLIENT = {"name": "test", "version": "0"}


class Codex(Client):
    name = "codex"

    def prepare(self):
        self.variables = {"MOCK_KEY": "made-up"}
        self._settings = Path.home() / ".codex" / "config.toml"
        self._settings.parent.mkdir(exist_ok=True)
        self._settings.write_text(_SETTINGS.format(url=self.url))

    def trust(self, project):
        """What the folder's prompt and `/hooks` write. Codex itself gives each hook's hash."""
        self._add_setting("projects", str(project), "trust_level", "trusted")
        for hook in self.hooks(project):
            self._add_setting("hooks.state", hook["key"], "trusted_hash", hook["currentHash"])
        # `brain doctor` works the hashes out by itself, and has to agree.
        assert HOST.missing_trust(Project(Workspace(project))) == []

    def hooks(self, project):
        messages = (
            {"id": 1, "method": "initialize", "params": {"clientInfo": _CLIENT}},
            {"method": "initialized"},
            {"id": 2, "method": "hooks/list", "params": {"cwds": [str(project)]}},
        )
        with subprocess.Popen(
            [installed("codex", "codex"), "app-server"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
            cwd=project,
            env=os.environ | self.variables,
        ) as server:
            print(*map(json.dumps, messages), sep="\n", file=server.stdin, flush=True)
            reply = next(r for r in map(json.loads, server.stdout) if r.get("id") == 2)
        return reply["result"]["data"][0]["hooks"]

    def command(self):
        return [installed("codex", "codex"), "exec", "--sandbox", "workspace-write", "-"]

    def answer(self, exchange):
        item = self.item(self.next_step(exchange.body))
        response = {"id": f"resp_{uuid4().hex}"}
        events = (
            {"type": "response.created", "response": response},
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": response},
        )
        body = "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events)
        exchange.reply(200, body, {"Content-Type": "text/event-stream"})

    def item(self, step):
        call = {"type": "function_call", "call_id": f"call_{uuid4().hex}"}
        match step:
            case Run(command):
                # A login shell would reset PATH.
                arguments = {"cmd": command, "login": False}
                return call | {"name": "exec_command", "arguments": json.dumps(arguments)}
            case Write(path, text):
                lines = "".join(f"+{line}\n" for line in text.splitlines())
                patch = f"*** Begin Patch\n*** Add File: {path}\n{lines}*** End Patch\n"
                return call | {"type": "custom_tool_call", "name": "apply_patch", "input": patch}
            case Mcp(tool, arguments):
                named = {"namespace": "mcp__brain", "name": tool}
                return call | named | {"arguments": json.dumps(arguments)}
        content = [{"type": "output_text", "text": step}]
        return {"type": "message", "role": "assistant", "content": content}

    def _add_setting(self, table, name, key, value):
        with self._settings.open("a", encoding="utf-8") as file:
            file.write(f"\n[{table}.{json.dumps(name)}]\n{key} = {json.dumps(value)}\n")
