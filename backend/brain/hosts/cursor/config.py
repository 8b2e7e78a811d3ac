"""Cursor's config files."""

from brain.wiring.acceptance import Requirements
from brain.wiring.config import HOOK_TIMEOUT_SECONDS, SERVER_NAME, HookFile, Plan, ServerFile
from brain.wiring.project import Project

EVENTS = (
    *("sessionStart", "beforeSubmitPrompt", "preToolUse", "postToolUse", "postToolUseFailure"),
    *("preCompact", "stop", "sessionEnd"),
)
_VERSIONED = Requirements(required=("version",), types=((("version",), int),))


def plan(project: Project) -> Plan:
    path = project.folder / ".cursor" / "hooks.json"
    command = project.hook_command(shared=project.standing(path) != "private")
    entry = {"command": command, "timeout": HOOK_TIMEOUT_SECONDS}
    blank = '{\n  "version": 1\n}\n'
    hooks = HookFile(path, command, dict.fromkeys(EVENTS, entry), blank, _VERSIONED)

    servers = ServerFile(project.folder / ".cursor" / "mcp.json", None)
    if project.standing(servers.path) == "tracked":
        step = "install the Brain extension for the memory tools, as .cursor/mcp.json is shared."
        return Plan([hooks, servers], step)
    # Cursor does not say in which folder it starts a server.
    server = project.launcher.mcp_server(project.folder)
    step = f'trust the workspace and switch "{SERVER_NAME}" on in the MCP settings.'
    return Plan([hooks, servers._replace(server=server)], step)
