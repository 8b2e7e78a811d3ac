"""Gemini CLI's settings, where one file holds both the hooks and the MCP servers."""

from pathlib import Path
from typing import Any

from brain.hosts.gemini import MOMENTS, user_folder
from brain.wiring.acceptance import Requirements
from brain.wiring.config import HOOK_TIMEOUT_SECONDS, SERVER_NAME, HookFile, Plan, ServerFile
from brain.wiring.launcher import Launcher
from brain.wiring.project import Project

_SETTINGS = Requirements(allows_comments=True)
# Without this it would run before every call of the model.
_MATCHERS = {"PreCompress": {"matcher": "manual"}}


def plan(project: Project) -> Plan:
    path = project.folder / ".gemini" / "settings.json"
    is_tracked = project.standing(path) == "tracked"
    hooks = _hooks(path, project.hook_command(shared=is_tracked))
    step = "start it here and trust the folder."
    if is_tracked:
        # No server can start where Brain is missing, and there is no private file for a project.
        step += " For Brain's tools, also run `brain init --user --agents gemini`."
    server = None if is_tracked else project.launcher.mcp_server()
    return Plan([hooks, ServerFile(path, server, requirements=_SETTINGS)], step)


def user_plan(launcher: Launcher) -> Plan:
    path = user_folder() / "settings.json"
    hooks = _hooks(path, launcher.hook_command)._replace(per_user=True)
    server = ServerFile(path, launcher.mcp_server(), per_user=True, requirements=_SETTINGS)
    return Plan([hooks, server], "start it in a project and trust the folder.")


def _hooks(path: Path, command: str) -> HookFile:
    hook: dict[str, Any] = {"name": SERVER_NAME, "type": "command", "command": command}
    hook["timeout"] = HOOK_TIMEOUT_SECONDS * 1000
    entries = {event: {**_MATCHERS.get(event, {}), "hooks": [hook]} for event in MOMENTS}
    return HookFile(path, command, entries, requirements=_SETTINGS)
