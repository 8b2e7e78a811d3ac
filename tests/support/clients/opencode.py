import json
from pathlib import Path

from support.clients.base import Client, Mcp, Run, Write, installed
from support.clients.chat_completions import stream

_SWITCHED_OFF = (
    *("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD"),
    *("EXTERNAL_SKILLS", "EMBEDDED_WEB_UI", "FFF"),
)


class Opencode(Client):
    name = "opencode"

    def prepare(self):
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{self.url}/v1", "apiKey": "made-up"},
            "models": {"scripted": {}},
        }
        config = {
            "provider": {"mock": provider},
            "enabled_providers": ["mock"],
            "model": "mock/scripted",
            "share": "disabled",
            **dict.fromkeys(("snapshot", "lsp", "formatter"), False),
        }
        self.variables = {
            **{f"OPENCODE_DISABLE_{part}": "1" for part in _SWITCHED_OFF},
            "OPENCODE_CONFIG_CONTENT": json.dumps(config),
            # It installs its plugin library into each config folder, which our plugin can spare.
            "npm_config_offline": "true",
            "npm_config_registry": self.url,
            "TMPDIR": str(Path.home()),
        }

    def command(self):
        # With no title, it would ask the model for one.
        return [installed("opencode", "opencode"), "run", "--title", "test"]

    def answer(self, exchange):
        match step := self.next_step(exchange.body):
            case Run(command):
                stream(exchange, tool="bash", arguments={"command": command, "description": "Run"})
            case Write(path, text):
                stream(exchange, tool="write", arguments={"filePath": path, "content": text})
            case Mcp(tool, arguments):
                stream(exchange, tool=f"brain_{tool}", arguments=arguments)
            case _:
                stream(exchange, step)
