import gzip
import json
import os
import re
import tracemalloc

import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from brain.agents.transcripts.past import past_transcripts
from brain.agents.transcripts.reader import read_batches
from brain.errors import BrainError
from brain.hosts.copilot.transcripts import _vs_code_data
from support.transcripts import (
    WRITERS,
    claude_line,
    edited,
    interrupted,
    ran,
    said,
    user,
    write_claude,
    write_copilot,
    write_cursor,
)

REJECTED = "The user doesn't want to proceed with this tool use."


@pytest.fixture
def path(tmp_path):
    return tmp_path / "conversation.jsonl"


def read(path, position=0):
    batches = list(read_batches(path, position))
    return [turn for batch in batches for turn in batch.turns], batches[-1].position


def typed(path, position=0):
    return [turn.text for turn in read(path, position)[0] if turn.role == "user"]


def call(call_id, command="npm i"):
    block = {"type": "tool_use", "id": call_id, "name": "Bash", "input": {"command": command}}
    return claude_line("assistant", [block])


def result(call_id, text, is_error=True, **fields):
    block = {"type": "tool_result", "tool_use_id": call_id, "content": text, "is_error": is_error}
    return claude_line("user", [block], **fields)


def queued(prompt, **fields):
    attachment = {"type": "queued_command", "prompt": prompt, **fields}
    return {"type": "attachment", "attachment": attachment}


@pytest.mark.parametrize("host", WRITERS)
def test_every_host_gives_the_same_turns(path, host):
    steps = user("pnpmを使って"), ran("npm i", error="boom"), edited("a.py"), interrupted()
    WRITERS[host](path, *steps, said("Done."))
    (batch,) = read_batches(path)
    prompt, run, edit, interrupt, reply = batch.turns
    assert (batch.host, batch.position) == (host, path.stat().st_size)
    assert (prompt.role, prompt.text) == ("user", "pnpmを使って")
    assert (run.tool.command, edit.tool.paths) == ("npm i", ("a.py",))
    assert (run.failed, run.unconfirmed) == (host != "cursor", host == "cursor")
    assert (interrupt.role, reply.text) == ("interrupt", "Done.")


@pytest.mark.parametrize(
    "record",
    [
        claude_line("user", "Never use npm", isMeta=True),
        claude_line("user", "Never use npm", isCompactSummary=True),
        claude_line("user", "Never use npm", isSidechain=True),
        claude_line("user", "Never use npm", origin={"kind": "task-notification"}),
        claude_line("user", "<command-name>/x</command-name><command-args>no npm</command-args>"),
        claude_line("user", "<local-command-stdout>Never use npm</local-command-stdout>"),
        claude_line("user", "<bash-stdout>Never use npm</bash-stdout>"),
        claude_line("user", "<task-notification>Never use npm</task-notification>"),
        claude_line("user", "<system-reminder>\nNever use npm\n</system-reminder>"),
        claude_line("user", "<project-notes>\nNever use npm\n</project-notes>"),
        claude_line("api-request-blob", "", message={"role": "user", "content": "Never use npm"}),
        result("a", f"{REJECTED} the user said:\nNever use npm", is_error=False),
        result("a", f"Exit code 1\n{REJECTED} the user said:\nNever use npm"),
        result("a", f"{REJECTED} the user said:\nThe user wants to clarify these questions."),
        queued("Never use npm", commandMode="task-notification"),
        queued("Never use npm", origin={"kind": "peer"}),
    ],
)
def test_what_no_human_typed_is_no_user_turn(path, record):
    assert typed(write_claude(path, user("ok"), record)) == ["ok"]


def test_words_typed_outside_the_prompt_box_count(path):
    questions = [{"question": q, "options": [{"label": "npm"}, {"label": "yarn"}]} for q in "AB"]
    answers = {"questions": questions, "answers": {"A": "npm, yarn", "B": "always pnpm"}}
    write_claude(
        path,
        result("a", f"{REJECTED} To tell you how to proceed, the user said:\nuse pnpm"),
        queued([{"type": "text", "text": "and no yarn"}], commandMode="prompt"),
        result("b", "Answered.", is_error=False, toolUseResult=answers),
        user("<ide_selection>never do this</ide_selection>\nwhy <b>?"),
    )
    assert typed(path) == ["use pnpm", "and no yarn", "always pnpm", "why <b>?"]


def test_copilot_subagents_and_skills_are_not_the_user(path):
    write_copilot(
        path,
        {"type": "user.message", "data": {"content": "Never use npm", "source": "skill-deploy"}},
        {"type": "user.message", "data": {"content": "Never use npm"}, "agentId": "7"},
        user("ok"),
    )
    assert typed(path) == ["ok"]


@pytest.mark.parametrize(
    "refusal",
    [
        result("a", "use pnpm", toolDenialKind="permission-rule"),
        result("a", "PreToolUse:Bash hook error: use pnpm"),
        result("a", REJECTED),
        result("a", "<tool_use_error>Sibling tool call errored</tool_use_error>"),
    ],
)
def test_a_call_that_never_ran_neither_failed_nor_worked(path, refusal):
    (turn,), _ = read(write_claude(path, call("a"), refusal))
    assert (turn.failed, turn.unconfirmed) == (False, True)


def test_results_find_their_calls_in_any_order(path):
    write_claude(path, call("a", "one"), call("b", "two"), call("c", "three"))
    turns, position = read(write_claude(path, result("b", "no"), result("a", "yes", False)))
    assert [(t.tool.command, t.text, t.failed, t.unconfirmed) for t in turns] == [
        ("one", "yes", False, False),
        ("two", "no", True, False),
        ("three", "", False, True),
    ]
    (late,), _ = read(write_claude(path, result("c", "late")), position)
    assert (late.text, late.failed) == ("late", True)


@pytest.mark.parametrize("compress", [bytes, gzip.compress])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_reading_resumes_after_the_last_whole_line(path, encoding, mark, newline, compress):
    prompts = ["上😀\u2028one", "two", "three"]
    lines = [json.dumps(claude_line("user", text), ensure_ascii=False) for text in prompts]
    whole = (mark + newline.join(lines)).encode(encoding)
    path.write_bytes(compress(whole[:-9]))
    turns, position = read(path)
    assert [turn.text for turn in turns] == prompts[:2]
    path.write_bytes(compress(whole))
    assert typed(path, position) == ["three"]
    assert read(path, len(whole)) == ([], len(whole))


def test_bookkeeping_alone_advances_the_position(path):
    write_claude(path, {"type": "queue-operation", "sessionId": "s"}, {"type": "from-the-future"})
    assert list(read_batches(path)) == [("claude", [], path.stat().st_size)]


def test_a_file_that_shrank_is_read_from_its_start(path):
    assert typed(write_claude(path, user("new")), 100_000) == ["new"]


def test_batches_are_small_and_keep_calls_with_their_results(path):
    batches = list(read_batches(write_claude(path, *[ran("make", error="no")] * 900)))
    assert [len(batch.turns) for batch in batches] == [400, 400, 100]
    assert all(turn.failed and turn.tool for batch in batches for turn in batch.turns)
    assert read(path, batches[0].position)[0] == batches[1].turns + batches[2].turns


def test_long_texts_keep_their_ends(path):
    long = "first\n" + "filler\n" * 9000 + "last"
    (prompt, run), _ = read(write_claude(path, user(long), ran("make", f"\x1b[31m{long}")))
    assert 19_000 < len(prompt.text) <= 20_000
    assert len(run.text) <= 2_000
    assert (run.text[:5], run.text[-4:]) == ("first", "last")


def test_200_megabytes_are_read_in_bounded_memory(path):
    line = json.dumps(claude_line("assistant", "x" * 1_000_000)).encode() + b"\n"
    with write_claude(path, user("first")).open("ab") as file:
        file.writelines([line] * 100)
        file.writelines([b'{"type":"user","x":"', *[b"x" * 1_000_000] * 100, b'"}\n'])
    write_claude(path, user("last"))
    tracemalloc.start()
    try:
        assert typed(path) == ["first", "last"]
        assert tracemalloc.get_traced_memory()[1] < 40_000_000
    finally:
        tracemalloc.stop()
        path.unlink()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "no transcript at"),
        (b"just some notes", "not a transcript"),
        (b'{"name": "shop"}\n', "not a transcript"),
        (gzip.compress(b"{}\n" * 99, mtime=0)[:-12], "Cannot read"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(path, content, cause):
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(BrainError, match=cause):
        read(path)


@pytest.mark.parametrize("content", [b"", b"\n", b'{"type":"us'])
def test_a_transcript_that_has_barely_begun_is_no_error(path, content):
    path.write_bytes(content)
    assert read(path) == ([], 0)


KINDS = st.sampled_from(
    [
        *("user", "assistant", "attachment", "text", "tool_use", "tool_result", "queued_command"),
        *("turn_ended", "user.message", "tool.execution_start", "tool.execution_complete"),
        *("permission.completed", "Bash", "Edit", "\ud800"),
    ]
)
FIELDS = [
    *("role", "message", "content", "text", "data", "id", "name", "input", "attachment", "prompt"),
    *("origin", "toolUseResult", "answers", "questions", "options", "tool_use_id", "is_error"),
    *("toolName", "arguments", "success", "result", "error", "timestamp"),
]
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=5) | KINDS,
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(["type", *FIELDS]), inner, max_size=4)
    ),
    max_leaves=8,
)
RECORDS = st.builds(
    lambda kind, block_kind, outer, inner: {
        "type": kind,
        "message": {"content": [{"type": block_kind, **inner}]},
        "data": inner,
        **outer,
    },
    KINDS,
    KINDS,
    *[st.dictionaries(st.sampled_from(FIELDS), VALUES, max_size=3)] * 2,
)


@seed(4)
@given(st.lists(RECORDS | VALUES, max_size=5))
def test_arbitrary_json_never_raises(path, records):
    for write in WRITERS.values():
        path.unlink(missing_ok=True)
        with write(path, user("hello")).open("a") as file:
            file.writelines(json.dumps(record) + "\n" for record in records)
        turns, position = read(path)
        assert position == path.stat().st_size
        assert "".join(turn.text + turn.at for turn in turns).encode().startswith(b"hello")


def slug(folder):
    return re.sub(r"[^A-Za-z0-9]", "-", str(folder))


def past_claude(home, cwd):
    path = home / ".claude/projects" / slug(cwd) / f"{cwd.name}.jsonl"
    return write_claude(path, user("hi"), cwd=cwd)


def past_cursor(home, cwd):
    folder = home / ".cursor/projects" / slug(cwd).strip("-")
    return write_cursor(folder / "agent-transcripts/1/1.jsonl", user("hi"))


def past_copilot(home, cwd):
    path = home / ".copilot/session-state" / cwd.name / "events.jsonl"
    return write_copilot(path, user("hi"), cwd=cwd)


def past_vs_code(home, cwd):
    storage = _vs_code_data() / "Code/User/workspaceStorage" / cwd.name
    path = write_copilot(storage / "GitHub.copilot-chat/transcripts/1.jsonl", user("hi"))
    (storage / "workspace.json").write_text(json.dumps({"folder": cwd.as_uri()}))
    return path


@pytest.mark.parametrize("converse", [past_claude, past_cursor, past_copilot, past_vs_code])
def test_past_conversations_are_the_projects_own_oldest_first(home, tmp_path, converse):
    folders = [tmp_path / name for name in ("my shop", "my shop/web_app", "my shop-admin", "my")]
    for folder in folders:
        folder.mkdir()
    newer, older, *_ = [converse(home, folder) for folder in folders]
    os.utime(older, (1, 1))
    assert past_transcripts(folders[:1]) == [older, newer]


def test_a_sibling_with_the_slug_of_a_subfolder_is_left_out(home, tmp_path):
    inside, beside = tmp_path / "shop/admin", tmp_path / "shop-admin"
    inside.mkdir(parents=True)
    beside.mkdir()
    own = past_claude(home, inside)
    past_claude(home, beside)
    past_cursor(home, beside)
    assert past_transcripts([tmp_path / "shop"]) == [own]


def test_claude_config_dir_is_honoured(home, tmp_path, monkeypatch):
    past_claude(home, tmp_path)
    moved = past_claude(home / "elsewhere", tmp_path)
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home / "elsewhere/.claude"))
    assert past_transcripts([tmp_path]) == [moved]
