import json
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from brain.agents.registry import host_of
from brain.agents.rule_files import loaded_at_start
from brain.agents.transcripts.past import past_transcripts
from brain.agents.transcripts.reader import read_batches
from brain.api.learning import Capture
from brain.errors import InvalidInputError
from brain.hosts.opencode import HOST, databases
from brain.wiring.checks import check_hosts
from brain.wiring.install import unwire, wire
from brain.wiring.launcher import Launcher
from support.commands import git, stub_program
from support.programs import unavailable

PLUGIN = ".opencode/plugins/brain.js"
REFUSED = "The user rejected permission to use this specific tool call"


def event(name, **fields):
    payload = {**HOST.signature, "hook_event_name": name, "session_id": "ses_1", **fields}
    return host_of(payload).read_event(payload)


def text(words, **fields):
    return {"type": "text", "text": words, **fields}


def call(tool, arguments, **state):
    state = {"status": "error" if "error" in state else "completed", "input": arguments, **state}
    return {"type": "tool", "tool": tool, "callID": "c", "state": state}


class Conversations:
    """The tables and columns of OpenCode's database that matter here."""

    def __init__(self):
        self.path = databases()[0]
        self.path.parent.mkdir(parents=True)
        self._now = 1_800_000_000_000
        self.execute("CREATE TABLE session (id, parent_id, directory, added_later)")
        self.execute("CREATE TABLE message (id, session_id, time_created, data)")
        self.execute("CREATE TABLE part (id, message_id, data)")

    def execute(self, sql, *values):
        with closing(sqlite3.connect(self.path)) as database, database:
            database.execute("PRAGMA synchronous = OFF")
            database.execute(sql, values)

    def start(self, name, folder, parent=None):
        self.execute("INSERT INTO session VALUES (?, ?, ?, 0)", name, parent, str(folder))
        self.talk = self.path / name
        return self.talk

    def add(self, role, *parts, **fields):
        now = self._now = self._now + 1
        data = json.dumps({"role": role, "time": {"completed": now}, **fields})
        self.execute("INSERT INTO message VALUES (?, ?, ?, ?)", now, self.talk.name, now, data)
        for number, part in enumerate(parts):
            self.execute("INSERT INTO part VALUES (?, ?, ?)", number, now, json.dumps(part))

    def read(self, position=0):
        [batch] = read_batches(self.talk, position)
        return batch


@pytest.fixture
def stored(project):
    conversations = Conversations()
    conversations.start("ses_1", project)
    return conversations


@pytest.mark.parametrize(
    ("parts", "typed"),
    [
        ([text("Use pnpm"), text("A file's text", synthetic=True), {"type": "file"}], "Use pnpm"),
        ([text("Never push. Review cart.py", metadata={"typed": "cart.py"})], "cart.py"),
        ([text("Never push.", metadata={"typed": ""})], ""),
        ([text('"Say \\"no\\" less"')], 'Say "no" less'),
        ([text('"a" is not "b"')], '"a" is not "b"'),
        ([None, 3, {"type": "text", "text": []}], ""),
        ("newer", ""),
    ],
)
def test_a_prompt_is_only_what_the_user_typed(parts, typed):
    assert event("chat.message", parts=parts).prompt == typed


def test_a_subagent_is_guarded_but_never_learned_from():
    names = ("chat.message", "session.idle", "tool.execute.before", "a.newer.event")
    moments = [event(name, agent_id="ses_2").moment for name in names]
    assert moments == ["other", "other", "before_tool", "other"]


def test_a_patch_a_folder_and_a_failure_are_read():
    patch = {"patchText": "*** Begin Patch\n*** Add File: a.py\n+x = 1\n*** End Patch"}
    tool = event("tool.execute.before", tool_name="apply_patch", tool_input=patch).tool
    assert [(edit.path, edit.new) for edit in tool.edits] == [("a.py", "x = 1")]
    ran = {"tool_name": "bash", "tool_input": {"command": "ls", "workdir": "gen"}, "output": "no"}
    failed, worked = (event("tool.execute.after", exit_code=code, **ran) for code in (2, 0))
    assert (failed.tool.folder, failed.error, worked.error) == ("gen", "no", "")


def test_claude_md_is_loaded_only_where_there_is_no_agents_md(project):
    (project / "CLAUDE.md").touch()
    assert loaded_at_start("opencode", project) == [project / "CLAUDE.md"]
    (project / "AGENTS.md").touch()
    assert loaded_at_start("opencode", project) == [project / "AGENTS.md"]


def test_a_conversation_becomes_turns(stored):
    asked = {"questions": [{"options": [{"label": "Yes"}]}] * 2}
    notes = "\n\n<project-notes>\nOurs\n</project-notes>"
    stored.add("user", text("Fix it"), text("Our briefing", synthetic=True))
    stored.add(
        "assistant",
        {"type": "reasoning", "text": "Hmm"},
        call("bash", {"command": "make"}, output=f"No rule{notes}", metadata={"exit": 2}),
        call("bash", {"command": "npm i"}, error="Stopped"),
        call("write", {"filePath": "a.py", "content": "x = 1"}, output="Wrote"),
        call("glob", {}, error="<project-notes>"),
        call("read", {"filePath": "b.py"}, error="Not found"),
        call("bash", {"command": "rm a"}, error=f"{REFUSED} with the following feedback: Keep it"),
        call("bash", {"command": "rm b"}, error=f"{REFUSED}."),
        call("question", asked, output="", metadata={"answers": [["Yes"], ["Only on Monday"]]}),
    )
    stored.add("user", text("Sent back", synthetic=True))
    stored.add("assistant", text("A compaction's summary"), summary=True)
    stored.add("assistant", text("I will"), error={"name": "MessageAbortedError"})
    turns = stored.read().turns
    assert [(turn.role, turn.text, turn.failed, turn.unconfirmed) for turn in turns] == [
        ("user", "Fix it", False, False),
        ("tool", "No rule", True, False),
        ("tool", "Stopped", False, True),
        ("tool", "Wrote", False, False),
        ("tool", "<project-notes>", False, True),
        ("tool", "Not found", True, False),
        ("tool", "", False, True),
        ("user", "Keep it", False, False),
        ("tool", "", False, True),
        ("interrupt", "", False, False),
        ("tool", "", False, False),
        ("user", "Only on Monday", False, False),
        ("assistant", "I will", False, False),
        ("interrupt", "", False, False),
    ]
    assert turns[3].tool.edits[0].new == "x = 1"


def test_reading_waits_for_a_growing_reply_and_survives_an_undo(stored):
    stored.add("user", text("One"))
    stored.add("assistant", text("Two"), time={})
    first = stored.read()
    stored.add("assistant", text("Three"))
    second = stored.read(first.position)
    stored.execute("DELETE FROM message")
    stored.add("user", text("Four"))
    said = [
        [t.text for t in batch.turns] for batch in (first, second, stored.read(second.position))
    ]
    assert said == [["One"], ["Two", "Three"], ["Four"]]


def test_past_conversations_are_the_users_own_in_this_project(stored, project):
    for name, folder, parent in (
        ("ses_9", project / "web", None),
        ("ses_8", project, "ses_9"),
        ("ses_7", f"{project}-admin", None),
        ("ses_6", project, None),
    ):
        stored.start(name, folder, parent)
        stored.add("user", text("Hello"))
    assert [path.name for path in past_transcripts([project])] == ["ses_9", "ses_6"]


def test_a_lesson_is_learned_once_and_the_database_is_untouched(stored, brain):
    brain.initialize()
    stored.add("user", text("We don't use yarn here, use pnpm."))
    before = stored.path.read_bytes()
    assert event("session.idle").transcript == str(stored.talk)
    captures = [Capture(brain), Capture(brain)]
    for capture in captures:
        capture.read(stored.talk)
    assert [len(capture.learned.lessons) for capture in captures] == [1, 0]
    assert stored.path.read_bytes() == before


def test_a_schema_that_has_changed_too_much_gives_a_clear_error(stored, project):
    stored.execute("ALTER TABLE message RENAME TO newer")
    assert past_transcripts([project]) == []
    with pytest.raises(InvalidInputError, match=r"OpenCode's database .* no such table"):
        stored.read()


def test_wiring_shows_git_nothing_and_a_tracked_plugin_names_no_path(brain, shop, home):
    brain.initialize()
    wire(brain.workspace, [HOST])
    assert Launcher.current().script.as_posix() in (shop / PLUGIN).read_text()
    assert "opencode" not in git(shop, "status", "--short")
    unwire(brain.workspace)
    assert not (shop / ".opencode").exists()

    wire(brain.workspace, [HOST])
    git(shop, "add", "--force", PLUGIN)
    wire(brain.workspace, [HOST])
    assert home.as_posix() not in (shop / PLUGIN).read_text()


def test_doctor_notices_that_the_plugin_cannot_start_brain(brain):
    brain.initialize()
    wire(brain.workspace, [HOST])
    Path(Launcher.current().script).unlink()
    [failure] = [found for found in check_hosts(brain.workspace) if found.level == "failed"]
    assert "MCP server: cannot start" in failure.detail


_DRIVER = """
import { BrainPlugin } from "./plugin.mjs";
const sent = [], results = {};
const client = { session: { promptAsync: ({ body }) => sent.push(body) } };
const input = { client, directory: process.cwd() };
const [hooks, twin] = [await BrainPlugin(input), await BrainPlugin(input)];
for (const tool of ["denied", "garbled", "crashed"]) {
  const call = hooks["tool.execute.before"]({ tool, sessionID: "s" }, { args: {} });
  results[tool] = await call.then(() => "ran", (error) => error.message);
}
await hooks["chat.message"]({ sessionID: "s" }, { message: { agent: "plan" }, parts: [] });
for (const finish of [undefined, "stop"]) {
  const info = { sessionID: "s", role: "assistant", finish };
  await hooks.event({ event: { type: "message.updated", properties: { info } } });
  await hooks.event({ event: { type: "session.idle", properties: { sessionID: "s" } } });
}
for (const handler of Object.values(hooks)) await handler({}, {});
const config = { mcp: { brain: "theirs" } };
await hooks.config(config);
console.log(JSON.stringify({ results, twin, config, sent: sent.map((body) => body.agent) }));
"""
_HOOK = """case "$(cat)" in
*denied*) echo '{"denial": "だめ"}' ;;
*garbled*) echo '{' ;;
*'"may_continue":true'*) echo '{"go_on": "More"}' ;;
*) exit 1 ;;
esac"""


def test_the_plugin_acts_once_and_throws_only_to_deny(tmp_path, monkeypatch):
    node = shutil.which("node") or unavailable("Node is not installed")
    stub_program(tmp_path / "a b", "launcher", _HOOK, monkeypatch)
    [plugin] = HOST.user_plan(Launcher(tmp_path / "a b" / "launcher", tmp_path)).files
    (tmp_path / "plugin.mjs").write_text(plugin.text)
    command = [node, "--input-type=module", "--eval", _DRIVER]
    assert json.loads(subprocess.check_output(command, cwd=tmp_path)) == {
        "results": {"denied": "だめ", "garbled": "ran", "crashed": "ran"},
        "twin": {},
        "config": {"mcp": {"brain": "theirs"}},
        "sent": ["plan"],
    }
