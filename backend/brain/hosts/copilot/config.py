"""Copilot's config files. Its MCP server comes from the extension, so only hooks are written."""

from brain.agents.events import PASCAL_CASE_EVENTS
from brain.wiring.config import HOOK_TIMEOUT_SECONDS, HookFile, Plan
from brain.wiring.project import Project

# With these names, both engines send snake_case input.
EVENTS = PASCAL_CASE_EVENTS


def plan(project: Project) -> Plan:
    path = project.folder / ".github" / "hooks" / "brain.json"
    command = project.hook_command(shared=project.standing(path) == "tracked")
    entry = {"type": "command", "command": command, "timeout": HOOK_TIMEOUT_SECONDS}
    hooks = HookFile(path, command, dict.fromkeys(EVENTS, entry), blank='{\n  "version": 1\n}\n')
    return Plan([hooks], "install the Brain extension in VS Code and start a new agent chat.")
