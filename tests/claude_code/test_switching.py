"""wasurenagusa's documented configuration, in the real client."""

import json

from support.commands import eventually
from support.scripted_api import ToolCall
from support.wasurenagusa import entry, write


def test_its_hooks_and_its_server_work_unchanged(claude, brain, project, real_worker):
    write(project / ".wasurenagusa", "config.md", entry("mk2-00bb", "Broker", "Port 5673"))
    commands = {"SessionStart": ("wasurenagusa-context", 5), "Stop": ("wasurenagusa-analyze", 30)}
    hooks = {
        event: [{"hooks": [{"type": "command", "command": command, "timeout": seconds}]}]
        for event, (command, seconds) in commands.items()
    }
    (project / ".claude").mkdir()
    (project / ".claude" / "settings.local.json").write_text(json.dumps({"hooks": hooks}))
    servers = json.dumps({"mcpServers": {"wasurenagusa": {"command": "wasurenagusa-mcp"}}})
    tool = "mcp__wasurenagusa__memory_get_detail"

    first, second = claude.run(
        "we don't use npm here, use pnpm",
        *(ToolCall(tool, {"ids": ["mk2-00bb"]}), "Understood."),
        allow=[tool],
        arguments=["--mcp-config", servers],
    ).requests
    assert "Port 5673" in first.text
    assert "Port 5673" in second.tool_results[0].text
    eventually(lambda: any("pnpm" in memory.description for memory in brain.memories()))
