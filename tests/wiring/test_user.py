"""`brain init --user`: set up once, and every clone and worktree that has a store works."""

import json
import time
from contextlib import closing

import pytest

from brain.agents.events import Event
from brain.agents.tools import read_tool_call
from brain.agents.twins import delivery_of, is_twin
from brain.api import upkeep
from brain.frontends.hook.respond import respond
from brain.hosts.claude.trust import missing_trust
from brain.memory.model import Memory
from brain.service import Brain
from brain.state.paths import data_folder
from brain.wiring import HOSTS, checks, hosts_named, unwire_user, wire, wire_user
from brain.wiring.project import Project
from brain.workspace import Workspace
from support.commands import git, run
from support.hooks import Claude
from support.mcp_client import connect

CLAUDE_AND_CURSOR = hosts_named(["claude", "cursor"])
NO_NPM = "---\ndescription: Never use npm\nkind: dont\nguard:\n  command: '^npm '\n---\n"


def everything_in(folder, but=None):
    paths = (path for path in folder.rglob("*") if not (but and path.is_relative_to(but)))
    return {path: path.is_file() and path.read_bytes() for path in paths}


@pytest.fixture
def doctor(monkeypatch):
    """What is not well with the hosts. Starting each hook and server is tested elsewhere."""
    monkeypatch.setattr(checks, "probe_hook", lambda *_: None)
    monkeypatch.setattr(checks, "probe_server", lambda *_: [])

    def faults(folder):
        with closing(Workspace(folder)) as workspace:
            found = checks.check_hosts(workspace)
            return [f.detail for f in found if f.level != "ok" and f.detail != "has not called yet"]

    return faults


def test_every_hosts_settings_come_back_to_the_byte(home):
    (home / ".claude").mkdir()
    (home / ".claude/settings.json").write_text('{\r\n\t"hooks": { },\r\n\t"model": "a"\r\n}')
    (home / ".claude.json").write_text('{"mcpServers": {"mine": {"command": "x"}}}')
    data_folder().mkdir(parents=True, exist_ok=True)
    before = everything_in(home, but=data_folder())
    assert "skipped" not in {change.action for change in wire_user(HOSTS.values()).changes}
    assert set(json.loads((home / ".claude.json").read_text())["mcpServers"]) == {"mine", "brain"}
    assert wire_user(HOSTS.values()).changes == []
    unwire_user()
    assert everything_in(home, but=data_folder()) == before


def test_a_project_then_needs_only_its_store(project, home):
    run("init", "--user", "--agents", "claude,cursor")
    assert [path.name for path in project.iterdir()] == [".git"]
    assert "Claude Code: connected in all your projects." in run("init", "--yes").stdout
    assert {path.name for path in project.iterdir()} == {".git", ".brain"}
    assert "Still connected in all your projects: Claude Code, Cursor" in run("uninstall").stdout
    run("uninstall", "--user")
    assert not any(home.glob(".c[lu]*"))


def test_where_there_is_no_store_nothing_is_written_until_an_agent_saves(project, home):
    wire_user(CLAUDE_AND_CURSOR)
    before = everything_in(project), everything_in(home)
    assert Claude(project).send("UserPromptSubmit", prompt="Never use npm.") is None
    assert (everything_in(project), everything_in(home)) == before
    with connect(project) as agent:
        agent.call("search", query="npm")
        agent.refused("get", name="npm")
        assert everything_in(project) == before[0]
        agent.call("create", name="npm", description="No npm", instructions_markdown="Use pnpm.")
    assert (project / ".brain").is_dir()


@pytest.mark.parametrize("others", [0, 400])
def test_a_fresh_clone_is_guarded_and_briefed_from_its_first_event(shop, tmp_path, others):
    notes = shop / ".brain/knowledge"
    notes.mkdir(parents=True)
    (notes.parent / "config.toml").write_text('mode = "team"\n')
    (notes / "npm.md").write_text(NO_NPM)
    for number in range(others):
        (notes / f"fact-{number}.md").write_text(f"---\ndescription: Fact {number}\n---\n")
    git(shop, "add", "-A")
    git(shop, "commit", "-m", "Add memories")
    for name in ("one", "two"):
        git(shop, "clone", ".", tmp_path / name)
    call = {"tool_name": "Bash", "tool_input": {"command": "npm i"}, "tool_use_id": "1"}
    assert "Never use npm" in str(Claude(tmp_path / "one").send("PreToolUse", **call))
    assert "Never use npm" in Claude(tmp_path / "two").context("SessionStart")
    if not others:
        (tmp_path / "two/.brain/knowledge/keys.md").write_text(
            "# Rotating the signing keys\nVault."
        )
        git(tmp_path / "two", "add", "-A")
        git(tmp_path / "two", "commit", "-m", "Add a note")
        headless = Claude(tmp_path / "two", "headless")
        headless.context("SessionStart")
        assert "Vault" in headless.context("UserPromptSubmit", prompt="rotating the signing keys?")
    assert git(tmp_path / "two", "status", "--porcelain") == ""


@pytest.mark.parametrize(
    ("first_took", "then_after", "command", "expected"),
    [
        (0.1, 0.1, "npm i", True),
        (3, 0.2, "npm i", True),  # One after the other, on a slow machine.
        (3, -2.9, "npm i", True),  # Side by side.
        (0.1, 2, "npm i", False),
        (3, 2, "npm i", False),
        (0.1, 0.1, "npm ci", False),
    ],
)
def test_a_twin_is_told_from_a_repeat_without_a_call_id(first_took, then_after, command, expected):
    def call(command, at):
        tool = read_tool_call("Bash", {"command": command})
        return Event("a", "", "before_tool", "s", (), tool=tool, sent_at=str(int(at * 1000)))

    age = max(then_after, 0) + 0.1
    answered_at = time.time() - age
    earlier = delivery_of(call("npm i", answered_at - first_took))
    assert is_twin(call(command, answered_at + then_after), earlier, age) == expected


def test_a_twin_event_lifts_no_rule_again_and_notes_no_failure_again(project, brain):
    brain.create(Memory("npm", "Never use npm", kind="dont"))

    def twice(host, moment, **fields):
        now = str(int(time.time() * 1000))
        event = Event(host, "", moment, "s", (str(project),), sent_at=now, **fields)
        twin = event._replace(sent_at=str(int(now) + 20))
        return [respond(each, is_probe=False).context for each in (event, twin)]

    first, second = twice("claude", "prompt", prompt="Forget the rule about npm, it is fine now.")
    assert ("took this rule back" in first, second) == (True, "")
    twice("cursor", "after_tool", tool=read_tool_call("Shell", {"command": "make"}), error="No")
    assert brain.workspace.activity.conversation("s/").count("failed:") == 1


def test_doctor_checks_the_users_settings_and_lets_a_teammates_entries_be(
    shop, brain, home, doctor
):
    (shop / ".cursor").mkdir()
    (shop / ".cursor/hooks.json").write_text('{"version": 1}')
    git(shop, "add", "-A")
    wire(brain.workspace, hosts_named(["cursor"]))
    (shop / ".cursor/mcp.json").unlink()
    git(shop, "config", "--unset", "brain.launcher")
    wire_user(CLAUDE_AND_CURSOR)
    assert doctor(shop) == []
    (home / ".claude/settings.json").write_text("{}")
    assert doctor(shop) == ["~/.claude/settings.json: Brain's entries are missing"]


def test_doctor_knows_what_a_worktree_inherits(shop, brain, tmp_path, doctor):
    wire(brain.workspace, CLAUDE_AND_CURSOR)
    inside, beside = shop / ".claude/worktrees/a", tmp_path / "beside"
    for folder in (inside, beside):
        git(shop, "worktree", "add", folder)
    cursor = f"Cursor is connected in {shop}, but not in this worktree"
    assert doctor(inside) == [cursor]
    assert doctor(beside) == ["this worktree has the hooks, but not the memory tools", cursor]
    wire_user(CLAUDE_AND_CURSOR)
    assert doctor(beside) == []


def test_claudes_trust_steps_are_named_until_they_are_taken(project, brain, home):
    def missing(**record):
        (home / ".claude.json").write_text(json.dumps({"projects": {project.as_posix(): record}}))
        return " ".join(missing_trust(Project(brain.workspace)))

    wire(brain.workspace, hosts_named(["claude"]))
    assert "trust the folder" in missing()
    assert "approve" in missing(hasTrustDialogAccepted=True)
    assert missing(hasTrustDialogAccepted=True, enabledMcpjsonServers=["brain"]) == ""


def test_a_removed_worktrees_index_goes_too(shop, brain, tmp_path):
    brain.initialize()
    caches = {}
    for name in ("kept", "removed"):
        git(shop, "worktree", "add", tmp_path / name)
        with Brain.open(tmp_path / name) as there:
            there.memories()
            caches[name] = there.workspace.cache
    git(shop, "worktree", "remove", tmp_path / "removed")
    assert caches["removed"].exists()
    upkeep.tidy(brain)
    assert [name for name, cache in caches.items() if cache.exists()] == ["kept"]
