"""Cursor's config files."""

from pathlib import Path, PurePath

from brain.wiring.acceptance import Requirements
from brain.wiring.config import HOOK_TIMEOUT_SECONDS, SERVER_NAME, HookFile, Plan, ServerFile
from brain.wiring.launcher import Launcher
from brain.wiring.project import Project

EVENTS = (
    *("sessionStart", "beforeSubmitPrompt", "preToolUse", "postToolUse", "postToolUseFailure"),
    *("preCompact", "stop", "sessionEnd"),
)
_VERSIONED = Requirements(required=("version",), types=((("version",), int),))


def _hooks(path: Path, command: str) -> HookFile:
    entry = {"command": command, "timeout": HOOK_TIMEOUT_SECONDS}
    blank = '{\n  "version": 1\n}\n'
    return HookFile(path, command, dict.fromkeys(EVENTS, entry), blank, _VERSIONED)


def user_plan(launcher: Launcher) -> Plan:
    folder = Path.home() / ".cursor"
    hooks = _hooks(folder / "hooks.json", launcher.hook_command)._replace(per_user=True)
    server = launcher.mcp_server(PurePath("${workspaceFolder}"))
    step = f'restart it, and see that "{SERVER_NAME}" is on in the MCP settings.'
    return Plan([hooks, ServerFile(folder / "mcp.json", server, per_user=True)], step)


def plan(project: Project) -> Plan:
    path = project.folder / ".cursor" / "hooks.json"
    hooks = _hooks(path, project.hook_command(shared=project.standing(path) != "private"))
    servers = ServerFile(project.folder / ".cursor" / "mcp.json", None)
    if project.standing(servers.path) == "tracked":
        step = "install the Brain extension for the memory tools, as .cursor/mcp.json is shared."
        return Plan([hooks, servers], step)
    # Cursor does not say in which folder it starts a server.
    server = project.launcher.mcp_server(project.folder)
    step = f'trust the workspace and switch "{SERVER_NAME}" on in the MCP settings.'
    return Plan([hooks, servers._replace(server=server)], step)
