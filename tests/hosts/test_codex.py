"""Codex: its events, transcripts, rule files, wiring and trust."""

import json
import tomllib

import pytest

from brain.agents.registry import host_of
from brain.agents.rule_files import loaded_at_start, loads
from brain.agents.tools import Edit
from brain.agents.transcripts.past import past_transcripts
from brain.agents.transcripts.reader import read_batches
from brain.frontends.hook.respond import respond
from brain.hosts.codex import HOST, trust
from brain.learn.passage import Passage
from brain.memory.guard import read_guard
from brain.memory.model import Memory
from brain.wiring.install import unwire, wire
from brain.wiring.project import Project
from brain.workspace import Workspace
from support.commands import git
from support.lessons import learn

PATCH = "*** Begin Patch\n*** Add File: {}\n+x\n*** End Patch"


def line(kind, **payload):
    return {"timestamp": "2026-03-02T09:00:00Z", "type": kind, "payload": payload}


def item(kind, **fields):
    return line("event_msg", type="item_completed", item={"type": kind, **fields}) | {"ordinal": 1}


def ran(script, **fields):
    return item("CommandExecution", id="c1", command=["/bin/bash", "-lc", script], **fields)


def said(text):
    return item("UserMessage", id="m1", content=[{"type": "text", "text": text}])


def write(path, *records):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(r, separators=(",", ":")) + "\n" for r in records))
    return path


def turns_of(tmp_path, *records):
    [batch] = read_batches(write(tmp_path / "talk.jsonl", *records))
    assert batch.host == "codex"
    return batch.turns


def answer(folder, name, transcript=None, **fields):
    common = {"session_id": "s1", "turn_id": "t1", "tool_use_id": "c1", "cwd": str(folder)}
    payload = common | fields | {"hook_event_name": name, "transcript_path": str(transcript)}
    event = host_of(payload).read_event(payload)
    return HOST.write_reply(event, respond(event, is_probe=False)) or {}


@pytest.mark.parametrize(
    ("fields", "host"),
    [
        ({"transcript_path": "/h/sessions/2026/03/02/rollout-1.jsonl"}, "codex"),
        ({"transcript_path": "C:\\h\\sessions\\rollout-1.jsonl", "timestamp": 1}, "codex"),
        ({"transcript_path": None}, "codex"),
        ({"transcript_path": "/h/projects/rollout-plan/1.jsonl"}, "claude"),
        ({"transcript_path": None, "conversation_id": "c"}, "cursor"),
        ({"transcript_path": None, "timestamp": "2026-03-02T09:00:00Z"}, "copilot"),
    ],
)
def test_its_start_is_told_from_other_hosts(fields, host):
    assert host_of({"hook_event_name": "SessionStart", "session_id": "s", **fields}).name == host


@pytest.mark.parametrize(
    ("folder", "tool", "command", "is_stopped"),
    [
        (".", "apply_patch", PATCH.format("gen/a.ts"), True),
        (".", "apply_patch", PATCH.format("src/a.ts"), False),
        ("gen", "Bash", "touch a.ts", True),
        ("..", "Bash", "touch shop/gen/a.ts", True),
        ("..", "Bash", "touch gen/a.ts", False),
        ("..", "apply_patch", PATCH.format("shop/gen/a.ts"), True),
        ("..", "apply_patch", PATCH.format("gen/a.ts"), False),
    ],
)
def test_a_call_is_judged_in_its_own_folder(brain, project, folder, tool, command, is_stopped):
    (project / "gen").mkdir()
    brain.create(Memory("gen", "Generated", kind="dont", guard=read_guard({"path": "gen/**"})))
    call = {"tool_name": tool, "tool_input": {"command": command}}
    reply = answer((project / folder).resolve(), "PreToolUse", **call)
    assert list(reply) == ["hookSpecificOutput"] * is_stopped
    assert ("deny" in str(reply)) == is_stopped


@pytest.mark.parametrize(
    ("outcome", "error", "paths"),
    [
        ({"exit_code": 2}, "output", ()),
        ({"exit_code": 0, "parsed_cmd": [{"type": "read", "path": "a.py"}]}, "", ("a.py",)),
        ({"exit_code": 0, "parsed_cmd": [{"type": "search", "path": "src"}, 7]}, "", ()),
    ],
)
def test_the_transcript_tells_how_a_command_went(project, outcome, error, paths):
    transcript = write(project / "rollout-1.jsonl", ran("x", **outcome), said("later"))
    call = {"tool_name": "Bash", "tool_input": {"command": "x"}, "tool_response": "output"}
    payload = call | {"hook_event_name": "PostToolUse", "transcript_path": str(transcript)}
    event = HOST.read_event(payload | {"cwd": str(project), "tool_use_id": "c1"})
    assert (event.error, event.tool.paths) == (error, paths)
    assert HOST.read_event(payload | {"tool_use_id": "unknown"}).error == ""


def test_a_subagent_does_not_speak_for_the_user():
    event = HOST.read_event({"agent_id": "a", "prompt": "Never use npm", "transcript_path": "t"})
    assert (event.prompt, event.transcript) == ("", "")


def test_news_waits_for_the_terminal(brain, project, tmp_path):
    learn(brain, "Use pnpm, never npm")
    for originator, is_shown in (("codex_exec", False), ("codex-tui", True)):
        transcript = write(tmp_path / "t.jsonl", line("session_meta", originator=originator))
        assert ("systemMessage" in answer(project, "SessionStart", transcript)) == is_shown


def test_a_transcript_gives_the_users_words_and_what_was_done(tmp_path):
    moved = {"type": "update", "unified_diff": "@@ -1 +1 @@\n-a\n+b\n", "move_path": "/new.py"}
    turns = turns_of(
        tmp_path,
        line("response_item", type="message", role="user", content=[{"text": "<environment>"}]),
        item("HookPrompt", fragments=[{"text": "Always run the tests"}]),
        said("# Context from my IDE setup:\n- a.py\n## My request for Codex:\npnpm を使って"),
        line("response_item", type="function_call", name="exec_command") | {"ordinal": 2},
        ran("npm i", exit_code=1, aggregated_output="refused"),
        ran("rm -r data", status="declined", exit_code=-1),
        item("FileChange", status="completed", changes={"/old.py": moved}),
        item("McpToolCall", server="brain", tool="create", status="completed"),
        item("SomethingNew", content=7),
        line("event_msg", type="turn_aborted", reason="interrupted"),
    )
    message, failed, refused, edit, _, interrupt = turns
    assert (message.text, message.id, interrupt.role) == ("pnpm を使って", "m1", "interrupt")
    assert (failed.tool.command, failed.text, failed.failed) == ("npm i", "refused", True)
    assert (refused.failed, refused.unconfirmed) == (False, True)
    assert edit.tool.edits == (Edit("/new.py", "", "b"),)
    assert Passage("codex", turns, 0).agent_saved_after(0)


def test_an_older_transcript_is_read_too(tmp_path):
    output = "Process exited with code 1\nOutput:\nrefused"
    call = {"name": "exec_command", "arguments": '{"cmd": "npm i"}', "call_id": "c"}
    message, failed = turns_of(
        tmp_path,
        line("event_msg", type="user_message", message="Add it"),
        line("response_item", type="function_call", **call),
        line("response_item", type="function_call_output", call_id="c", output=output),
    )
    assert message.text == "Add it"
    assert (failed.tool.command, failed.text, failed.failed) == ("npm i", "refused", True)


def test_past_conversations_are_the_users_own_in_this_project(project, tmp_path, monkeypatch):
    monkeypatch.setenv("CODEX_HOME", str(tmp_path / "codex"))
    day = tmp_path / "codex/sessions/2026/03/02"
    here = line("session_meta", cwd=str(project / "src"), source="cli")
    ours = write(day / "rollout-1.jsonl", here)
    write(day / "rollout-2.jsonl", line("session_meta", cwd=f"{project}-admin"))
    write(
        day / "rollout-3.jsonl",
        line("session_meta", cwd=str(project), source={"subagent": 1}),
        here,
    )
    assert past_transcripts([project]) == [ours]


def test_only_rule_files_that_it_reads_whole_count_as_loaded(project):
    (project / "web/app").mkdir(parents=True)
    for name in ("AGENTS.md", "web/AGENTS.md", "web/AGENTS.override.md"):
        (project / name).write_text("A rule")
    (project / "web/app/AGENTS.md").write_text("A rule\n" * 5000)
    loaded = loaded_at_start("codex", project, project / "web/app")
    assert loaded == [project / "AGENTS.md", project / "web/AGENTS.override.md"]
    assert not loads("codex", "web/AGENTS.md", "A rule")


def test_each_trust_step_is_named_until_it_is_taken(brain, project, home):
    def missing():
        return " ".join(HOST.missing_trust(Project(brain.workspace)))

    wire(brain.workspace, [HOST])
    assert not (home / ".codex").exists(), "trust is the user's to give"
    assert "trust the folder" in missing() and "PreToolUse" in missing()

    settings, hooks = home / ".codex/config.toml", project / ".codex/hooks.json"
    settings.parent.mkdir()
    text = f"[projects.'{project}']\ntrust_level = 'trusted'\n"
    settings.write_text(text)
    assert "trust the folder" not in missing() and "PreToolUse" in missing()
    for _, key, digest in trust._our_hooks(hooks):
        text += f"[hooks.state.'{key}']\ntrusted_hash = '{digest}'\n"
    settings.write_text(text)
    assert missing() == ""

    hooks.write_text(hooks.read_text().replace('"timeout": 10', '"timeout": 20', 1))
    assert missing().endswith("hooks.json: SessionStart.")
    settings.write_text("not = [toml")
    assert "trust the folder" in missing()


def test_shared_files_get_no_path_and_come_back_whole(shop, brain, home):
    files = {
        shop / ".codex/config.toml": 'model = "x"  # Ours.\n',
        shop / ".codex/hooks.json": "{}\n",
    }
    (shop / ".codex").mkdir()
    for path, text in files.items():
        path.write_text(text)
    git(shop, "add", ".codex")
    assert "init --user" in wire(brain.workspace, [HOST]).next_steps["Codex"]
    hooks = (shop / ".codex/hooks.json").read_text()
    assert "PreToolUse" in hooks and str(home) not in hooks
    assert tomllib.loads((shop / ".codex/config.toml").read_text()) == {"model": "x"}
    unwire(brain.workspace)
    assert {path: path.read_text() for path in files} == files


def test_a_worktree_needs_the_hooks_of_its_main_checkout(shop, brain, tmp_path):
    git(shop, "worktree", "add", str(tmp_path / "feature"))
    worktree = Workspace(tmp_path / "feature")
    wire(worktree, [HOST])
    assert "main checkout" in HOST.missing_trust(Project(worktree))[-1]
    wire(brain.workspace, [HOST])
    assert str(shop / ".codex/hooks.json") in HOST.missing_trust(Project(worktree))[-1]
