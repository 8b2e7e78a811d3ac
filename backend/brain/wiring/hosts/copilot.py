"""GitHub Copilot in VS Code. Its MCP server comes from the extension, so only hooks are written."""

from brain.wiring.config import HOOK_TIMEOUT_SECONDS, HookFile, Host, Plan
from brain.wiring.hosts.claude import EVENTS  # These names get snake_case input from both engines.
from brain.wiring.project import Project


def _plan(project: Project) -> Plan:
    path = project.folder / ".github" / "hooks" / "brain.json"
    command = project.hook_command(shared=project.standing(path) == "tracked")
    entry = {"type": "command", "command": command, "timeout": HOOK_TIMEOUT_SECONDS}
    hooks = HookFile(path, command, dict.fromkeys(EVENTS, entry), blank='{\n  "version": 1\n}\n')
    return Plan([hooks], "install the Brain extension in VS Code and start a new agent chat.")


HOST = Host(
    "copilot",
    "Copilot",
    programs=("copilot",),
    traces=(
        ".copilot",
        ".vscode*/extensions/github.copilot*",
        # Where VS Code keeps the data of a built-in Copilot, on Linux, macOS and Windows.
        ".config/Code*/User/globalStorage/github.copilot*",
        "Library/Application Support/Code*/User/globalStorage/github.copilot*",
        "AppData/Roaming/Code*/User/globalStorage/github.copilot*",
    ),
    signature={"timestamp": "1970-01-01T00:00:00Z"},
    plan=_plan,
)
