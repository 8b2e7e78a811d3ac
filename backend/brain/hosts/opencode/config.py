"""OpenCode's one file of ours: a plugin, which also supplies the MCP server."""

import json
from importlib.resources import files
from pathlib import Path

from brain.hosts.opencode import user_folder
from brain.wiring.config import OwnFile, Plan
from brain.wiring.launcher import Launcher
from brain.wiring.project import Project

_PLUGIN = Path("plugins", "brain.js")


def plan(project: Project) -> Plan:
    path = project.folder / ".opencode" / _PLUGIN
    is_shared = project.standing(path) == "tracked"
    text = _plugin("" if is_shared else project.launcher.script.as_posix())
    return Plan([OwnFile(path, text)], "start it here.")


def user_plan(launcher: Launcher) -> Plan:
    path = user_folder("XDG_CONFIG_HOME", ".config") / _PLUGIN
    text = _plugin(launcher.script.as_posix())
    return Plan([OwnFile(path, text, per_user=True)], "restart it.")


def _plugin(launcher: str) -> str:
    source = files("brain.hosts.opencode").joinpath("plugin.js").read_text("utf-8")
    return source.replace('LAUNCHER = ""', f"LAUNCHER = {json.dumps(launcher)}", 1)
