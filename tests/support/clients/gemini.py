import json
from pathlib import Path

from support.clients.base import Client, Mcp, Run, Write, installed

_QUIET = {
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "privacy": {"usageStatisticsEnabled": False},
    "telemetry": {"enabled": False},
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "tools": {"useRipgrep": False},  # It might download that.
}


class Gemini(Client):
    name = "gemini"

    def prepare(self):
        self._folder = Path.home() / ".gemini"
        self._folder.mkdir(exist_ok=True)
        (self._folder / "settings.json").write_text(json.dumps(_QUIET))
        self.variables = {
            "GEMINI_API_KEY": "made-up-key",
            "GOOGLE_GEMINI_BASE_URL": self.url,
            "GEMINI_CLI_NO_RELAUNCH": "true",  # Or it starts a second time, with more memory.
        }

    def trust(self, project):
        rules = {str(project): "TRUST_FOLDER"}
        (self._folder / "trustedFolders.json").write_text(json.dumps(rules))

    def command(self):
        return [installed("gemini", "gemini"), "-m", "gemini-2.5-pro", "--approval-mode", "yolo"]

    def answer(self, exchange):
        match step := self.next_step(exchange.body):
            case Run(command):
                part = _call("run_shell_command", {"command": command})
            case Write(path, text):
                part = _call("write_file", {"file_path": path, "content": text})
            case Mcp(tool, arguments):
                part = _call(f"mcp_brain_{tool}", arguments)
            case _:
                part = {"text": step}
        candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
        frame = json.dumps({"candidates": [candidate]})
        exchange.reply(200, f"data: {frame}\n\n", {"Content-Type": "text/event-stream"})


def _call(name, arguments):
    return {"functionCall": {"name": name, "args": arguments}}
