import json
from pathlib import Path

from support.clients.base import Client, Mcp, Run, Write, installed
from support.clients.chat_completions import stream
from support.environment import TOOLS


class Copilot(Client):
    name = "copilot"

    def prepare(self):
        self.variables = {
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
            "COPILOT_PROVIDER_BASE_URL": f"{self.url}/v1",
            "COPILOT_PROVIDER_API_KEY": "made-up",
            "COPILOT_MODEL": "mock",
            # It unpacks itself on its first run.
            "COPILOT_PKG_CACHE_HOME": str(TOOLS / "copilot" / "cache" / "copilot"),
        }

    def trust(self, project):
        path = Path.home() / ".copilot" / "config.json"
        path.parent.mkdir(exist_ok=True)
        path.write_text(json.dumps({"trustedFolders": [str(project)]}))

    def command(self):
        return [installed("copilot", "copilot"), "--allow-all-tools"]

    def answer(self, exchange):
        match self.next_step(exchange.body):
            case Run(command):
                stream(exchange, tool="bash", arguments={"command": command, "description": "Run"})
            case Write(path, text):
                stream(exchange, tool="create", arguments={"path": path, "file_text": text})
            case Mcp(tool, arguments):
                stream(exchange, tool=f"brain-{tool}", arguments=arguments)
            case text:
                stream(exchange, text)
