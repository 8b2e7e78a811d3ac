import json
from pathlib import Path

from support.claude_code import quiet_variables
from support.clients.base import Client, Mcp, Run, Write, installed
from support.scripted_api import ToolCall, stream


class Claude(Client):
    name = "claude"

    def prepare(self):
        self.variables = quiet_variables(self.url, Path.home() / "claude-tmp")

    def trust(self, project):
        path = project / ".claude" / "settings.local.json"
        if path.exists():
            approved = json.loads(path.read_bytes()) | {"enabledMcpjsonServers": ["brain"]}
            path.write_text(json.dumps(approved))

    def command(self):
        allowed = ["--permission-mode", "dontAsk", "--allowedTools", "Bash,Write,mcp__brain"]
        return [installed("claude-code", "claude"), "-p", *allowed]

    def answer(self, exchange):
        match step := self.next_step(exchange.body):
            case Run(command):
                step = ToolCall("Bash", {"command": command})
            case Write(path, text):
                step = ToolCall("Write", {"file_path": path, "content": text})
            case Mcp(tool, arguments):
                step = ToolCall(f"mcp__brain__{tool}", arguments)
        stream(exchange, [step])
