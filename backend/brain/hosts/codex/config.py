"""Codex's config files."""

from pathlib import Path
from typing import Any

from brain.agents.events import PASCAL_CASE_EVENTS
from brain.hosts.codex import NAME, user_folder
from brain.wiring.acceptance import Requirements
from brain.wiring.config import HOOK_TIMEOUT_SECONDS, HookFile, Plan, TomlServerFile
from brain.wiring.launcher import Launcher
from brain.wiring.project import Project

HOOKS_FILE, SETTINGS_FILE = "hooks.json", "config.toml"
EVENTS = tuple(event for event in PASCAL_CASE_EVENTS if event != "PostToolUseFailure")
# Codex warns of a longer time-out at the end.
END_TIMEOUT_SECONDS = 3

# A server inherits little more than HOME and PATH. Without these, it would not find the hooks'
# state or the user's git settings, and neither would a worker that it starts.
_SERVER_VARIABLES = (
    *("BRAIN_HOME", "BRAIN_LLM", "BRAIN_MODEL", "BRAIN_WORKER", "MCP_BRAIN_DIR", "CODEX_HOME"),
    *("XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "SSH_AUTH_SOCK"),
)
_TRUST_HOOKS = "trust each of Brain's hooks in `/hooks`"
_INIT_USER = f"`brain init --user --agents {NAME}`"
IN_A_WORKTREE = f"run {_INIT_USER}, or connect the main checkout: a worktree gets its hooks."
WITHOUT_A_SERVER = f"run {_INIT_USER} for the tools, which a shared {SETTINGS_FILE} cannot name."


def plan(project: Project) -> Plan:
    folder = project.folder / ".codex"
    command = project.hook_command(shared=project.standing(folder / HOOKS_FILE) == "tracked")
    hooks = _hooks(folder, command)
    server = TomlServerFile(folder / SETTINGS_FILE, _server(project.launcher))
    steps = [f"start it here, trust the folder, and {_TRUST_HOOKS}."]
    if hooks_home(project) != project.folder:
        steps.append(IN_A_WORKTREE)
    # No server can start where Brain is missing, and Codex has no private file for one project.
    if project.standing(server.path) != "private":
        server = server._replace(server=None)
        steps.append(WITHOUT_A_SERVER)
    return Plan([hooks, server], " Also, ".join(steps))


def hooks_home(project: Project) -> Path:
    """The folder whose hooks Codex runs here. For a worktree, it is in the main checkout."""
    checkout = project.checkout
    if checkout and project.folder.is_relative_to(checkout.top):
        return checkout.main / project.folder.relative_to(checkout.top)
    return project.folder


def user_plan(launcher: Launcher) -> Plan:
    hooks = _hooks(user_folder(), launcher.hook_command)._replace(per_user=True)
    server = TomlServerFile(user_folder() / SETTINGS_FILE, _server(launcher), per_user=True)
    return Plan([hooks, server], f"start it, and {_TRUST_HOOKS}.")


def _hooks(folder: Path, command: str) -> HookFile:
    def entry(event: str) -> dict[str, Any]:
        timeout = END_TIMEOUT_SECONDS if event == "SessionEnd" else HOOK_TIMEOUT_SECONDS
        return {"hooks": [{"type": "command", "command": command, "timeout": timeout}]}

    entries = {event: entry(event) for event in EVENTS}
    return HookFile(
        folder / HOOKS_FILE, command, entries, requirements=Requirements(is_verified=True)
    )


def _server(launcher: Launcher) -> dict[str, Any]:
    server = launcher.mcp_server()
    return {"command": server["command"], "args": server["args"], "env_vars": [*_SERVER_VARIABLES]}
