"""Copilot's events, log and config files, in the shapes that its CLI and VS Code use."""

import json

import pytest

from brain.agents.registry import HOSTS, host_of
from brain.agents.tools import read_tool_call
from brain.agents.transcripts.reader import read_batches
from brain.hosts.copilot import HOST
from brain.memory.model import Memory
from brain.wiring.install import hosts_wired_for_user, unwire, unwire_user, wire, wired_hosts
from brain.wiring.project import Project
from brain.workspace import Workspace
from support.commands import git
from support.hooks import Copilot

REASON = "No, never use yarn here."
SENT_BACK = ("hook.end", {"hookType": "agentStop", "output": {"reason": REASON}})
IN_SUBAGENT = {"session_id": "a1", "agent_id": "a1", "parent_agent_id": "s1"}


def event(name, **fields):
    payload = json.loads(Copilot("/shop").payload(name, **fields))
    return host_of(payload).read_event(payload)


def log(home, *records):
    path = home / ".copilot/session-state/s1/events.jsonl"
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a") as file:
        file.writelines(json.dumps({"type": kind, "data": data}) + "\n" for kind, data in records)
    return path


def message(text, delivery="queued"):
    return "user.message", {"content": text, "delivery": delivery, "messageId": f"id of {text}"}


def servers(path):
    return list(json.loads(path.read_bytes())["mcpServers"])


@pytest.mark.parametrize(
    ("tool", "arguments", "command"),
    [
        ("send_to_terminal", {"id": "t1", "command": "npm i"}, "npm i"),
        ("create_and_run_task", {"task": {"command": "cd web && npm i"}}, "cd web && npm i"),
        ("create_and_run_task", {"task": {"command": "rm", "args": ["a; b", 1]}}, "rm 'a; b' 1"),
        ("create_and_run_task", {"task": "build"}, ""),
    ],
)
def test_every_way_to_run_a_command_is_read(tool, arguments, command):
    assert read_tool_call(tool, arguments)[1:3] == ("run", command)


def test_a_subagent_is_briefed_once_and_its_prompt_is_not_the_users(brain, shop):
    brain.create(Memory("use-pnpm", "Always use pnpm", kind="dont"))
    copilot = Copilot(shop)
    start = {"sessionId": "s1", "agentName": "explore", "agent_id": "a1", "parent_agent_id": "s1"}
    assert "[use-pnpm]" in copilot.context("SessionStart")
    assert "[use-pnpm]" in copilot.context(None, **start)
    assert copilot.send("UserPromptSubmit", prompt=REASON, **IN_SUBAGENT) is None
    assert copilot.send("PostToolUse", tool_name="Glob", **IN_SUBAGENT) is None
    assert event("Stop", **IN_SUBAGENT).moment == "other"


def test_a_stop_hooks_reason_is_not_a_prompt(home):
    assert event("UserPromptSubmit", prompt=REASON).moment == "prompt"
    log(home, SENT_BACK)
    assert event("UserPromptSubmit", prompt=REASON).moment == "other"
    assert event("UserPromptSubmit", prompt="Use pnpm.").moment == "prompt"


def test_a_stop_hooks_reason_is_not_learned_wherever_the_reading_starts(home):
    path = log(home, message("Add b", "idle"), SENT_BACK)
    (first,) = read_batches(path)
    log(home, message(REASON), message("Typed while it worked"))
    (rest,), (whole,) = read_batches(path, first.position), read_batches(path)
    assert first.turns + rest.turns == whole.turns
    assert [turn.id for turn in whole.turns] == ["id of Add b", "id of Typed while it worked"]


@pytest.mark.parametrize("names", [("copilot", "claude"), ("claude", "copilot")], ids=str)
def test_two_hosts_share_one_server_entry(project, names):
    workspace = Workspace(project)
    first, second = (HOSTS[name] for name in names)
    wire(workspace, [first])
    assert servers(project / ".mcp.json") == ["brain"]
    assert wired_hosts(workspace) == [first]
    wire(workspace, [second])
    assert wire(workspace, [first, second]).changes == []
    assert "alwaysLoad" in (project / ".mcp.json").read_text()
    unwire(workspace)
    assert not (project / ".mcp.json").exists()


def test_a_tracked_server_list_is_left_alone(project, tmp_path, monkeypatch):
    monkeypatch.setenv("COPILOT_HOME", str(tmp_path / "elsewhere"))
    (project / ".mcp.json").write_text('{"mcpServers": {"theirs": {}}}')
    git(project, "add", ".mcp.json")
    workspace = Workspace(project)
    wire(workspace, [HOST])
    assert servers(project / ".mcp.json") == ["theirs"]
    unwire(workspace)
    assert servers(tmp_path / "elsewhere/mcp-config.json") == ["brain"], "others may need it"
    assert wired_hosts(workspace) == hosts_wired_for_user() == []
    unwire_user()
    assert not (tmp_path / "elsewhere/mcp-config.json").exists()


def test_a_folder_that_the_cli_does_not_trust_is_named(project, home):
    workspace = Workspace(project)
    wire(workspace, [HOST])
    assert HOST.missing_trust(Project(workspace)) == [], "only VS Code is used"
    settings = home / ".copilot/config.json"
    settings.parent.mkdir()
    for text, is_missing in [
        ("// Managed.\n" + json.dumps({"trustedFolders": [None, str(project.parent)]}), False),
        (json.dumps({"trustedFolders": [str(project / "src"), ""]}), True),
        ('{"trustedFolders": ', True),
    ]:
        settings.write_text(text)
        assert bool(HOST.missing_trust(Project(workspace))) == is_missing, text
