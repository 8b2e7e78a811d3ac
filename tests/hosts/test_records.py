import json

import pytest

from brain.agents.registry import HOSTS, host_named, host_of
from brain.agents.transcripts.reader import read_batches
from support.commands import run
from support.hooks import Cursor, send
from support.transcripts import claude_line


@pytest.mark.parametrize("host", HOSTS.values(), ids=HOSTS)
def test_a_host_is_recognised_by_its_signature(host):
    payload = {**host.signature, "hook_event_name": "Stop"}
    assert host_of(payload) is host
    assert host.read_event(payload).host == host.name


def test_hosts_agree_on_what_a_shared_tool_name_does():
    tools = {tool for host in HOSTS.values() for tool in host.tools.items()}
    assert len(tools) == len(dict(tools))


def test_an_unknown_host_has_no_abilities():
    assert (host_named("other").can_ask, host_named("other").can_continue) == (False, False)


@pytest.mark.parametrize("bad", [b"\xff", b"\x81", b"\xe3\x81"])
def test_a_bad_byte_in_a_transcript_costs_one_character(tmp_path, bad):
    line = json.dumps(claude_line("user", "pnpmを使って§ください"), ensure_ascii=False)
    (tmp_path / "talk.jsonl").write_bytes(line.encode().replace("§".encode(), bad) + b"\n")
    [batch] = read_batches(tmp_path / "talk.jsonl")
    assert [turn.text for turn in batch.turns] == ["pnpmを使って\ufffdください"]


def test_a_guard_holds_with_two_byte_order_marks_and_a_bad_byte(project):
    run("add", "Use pnpm", "--name", "pnpm", "--kind", "dont")
    run("guard", "pnpm", "--command", "^npm")
    call = {"tool_name": "Shell", "tool_input": {"command": "npm i # 追加§"}}
    payload = Cursor(project).payload("preToolUse", **call).replace("§".encode(), b"\x81")
    assert send(b"\xef\xbb\xbf" * 2 + payload)["permission"] == "deny"
