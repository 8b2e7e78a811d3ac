"""OpenCode's one file of ours: a plugin, which also supplies the MCP server."""

import json
from importlib.resources import files
from pathlib import Path

from brain.hosts.opencode import MOMENTS, user_folder
from brain.wiring.config import OwnFile, Plan
from brain.wiring.launcher import Launcher
from brain.wiring.project import Project

_PLUGIN = Path("plugins", "brain.js")


def plan(project: Project) -> Plan:
    path = project.folder / ".opencode" / _PLUGIN
    is_shared = project.standing(path) == "tracked"
    launcher = "" if is_shared else project.launcher.script.as_posix()
    return Plan([_plugin(path, launcher)], "start it here.")


def user_plan(launcher: Launcher) -> Plan:
    path = user_folder("XDG_CONFIG_HOME", ".config") / _PLUGIN
    return Plan([_plugin(path, launcher.script.as_posix(), per_user=True)], "restart it.")


def _plugin(path: Path, launcher: str, *, per_user: bool = False) -> OwnFile:
    source = files("brain.hosts.opencode").joinpath("plugin.js").read_text("utf-8")
    text = source.replace('LAUNCHER = ""', f"LAUNCHER = {json.dumps(launcher)}", 1)
    return OwnFile(path, text, per_user, events=tuple(MOMENTS), starts_server=True)
