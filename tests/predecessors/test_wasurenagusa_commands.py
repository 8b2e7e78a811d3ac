"""wasurenagusa's documented configuration: one server and two hooks, and no `brain init`."""

import json
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from brain.frontends.worker import drain
from support.commands import git, subjects
from support.gemini_api import answer
from support.mcp_client import connect
from support.transcripts import said, user, write_claude
from support.wasurenagusa import AT, contents, entry, write

RULE = "we don't use npm here, use pnpm"


@pytest.fixture
def old(project):
    folder = project / ".wasurenagusa"
    write(folder, "dont.md", entry("mk1-00aa", "本番DBに直接書かない", "❌ 直接 UPDATE した。"))
    return write(folder, "config.md", entry("mk2-00bb", "Broker", "RabbitMQ, port 5673", tags="mq"))


def hook(command, payload, **env):
    data = payload if isinstance(payload, bytes) else json.dumps(payload).encode()
    result = subprocess.run([command], input=data, capture_output=True, env=os.environ | env)
    assert (result.returncode, result.stderr) == (0, b"")
    return result.stdout.decode()


def stop(project, *, active=False, **env):
    transcript = write_claude(project.parent / "talk.jsonl", user(RULE), said("OK."))
    payload = {"cwd": str(project), "transcript_path": str(transcript), "stop_hook_active": active}
    assert hook("wasurenagusa-analyze", payload, **env) == ""
    drain()


def test_the_server_and_the_hook_start_together_and_import_once(project, old):
    before = contents(old)
    (project / "src").mkdir()
    start = {"hook_event_name": "SessionStart", "session_id": "s", "cwd": str(project / "src")}
    with connect(project / "src", ["wasurenagusa-mcp"]) as agent, ThreadPoolExecutor() as pool:
        context = pool.submit(hook, "wasurenagusa-context", start)
        broker = {"id": "mk2-00bb", "timestamp": AT, "category": "config", "title": "Broker"}
        assert agent.call("memory_get_detail", ids=["mk2-00bb", "none"]) == {
            "entries": [broker | {"tags": ["mq"], "content": "RabbitMQ, port 5673"}],
            "notFound": ["none"],
        }
        assert context.result().startswith("<project-notes>")
        assert "port 5673" in context.result() and "本番DBに直接書かない" in context.result()
        assert agent.call("memory_search", query="")["totalCount"] == 2
        assert [hit["id"] for hit in agent.call("memory_search", query="BBIT")["results"]] == [
            "mk2-00bb"
        ]
        assert "- Broker (id: mk2-00bb)" in agent.call("memory_get_context")["config"]

        later = {"intensity": 7, "positiveAction": "Do it again", "tags": '["a"]'}
        saved = agent.call("memory_save", category="success", title="T", content="Won", **later)
        memory = agent.call("get", name=saved["id"])
        assert (memory["content"], memory["pinned"]) == ("Won\n\n✅ Do it again", True)
        assert agent.call("memory_delete", ids=["mk1-00aa"])["deleted"] == ["mk1-00aa"]
    assert subjects(project / ".brain").count("import: wasurenagusa") == 1
    assert contents(old) == before
    assert git(project, "status", "--porcelain") == "?? .wasurenagusa/\n"


def test_the_context_hook_needs_no_input_and_follows_memory_dir(old, home):
    old.rename(old.with_name("notes"))
    (home / ".wasurenagusa").mkdir()
    (home / ".wasurenagusa" / ".env").write_text("MEMORY_DIR=notes\n")
    for payload in (b"", b"{not json", b"[]"):
        assert "❌ 直接 UPDATE した。" in hook("wasurenagusa-context", payload)
    assert hook("wasurenagusa-context", {"hook_event_name": "PreCompact"}) == ""


def test_a_large_store_is_left_to_the_worker(brain, old):
    write(old, "snippets.md", entry("mk3-00cc", "Long", "A line of text.\n" * 5000))
    assert "being imported" in hook("wasurenagusa-context", b"")
    drain()
    assert len(brain.memories()) == 3
    assert "being imported" not in hook("wasurenagusa-context", b"")


def test_analyze_learns_without_a_key_unless_a_stop_hook_is_active(brain, project):
    stop(project, active=True)
    assert not brain.exists
    stop(project)
    assert ["pnpm" in memory.description for memory in brain.memories()] == [True]


def test_analyze_with_a_key_is_consent_while_the_key_is_there(
    brain, project, home, gemini, monkeypatch
):
    hook("wasurenagusa-context", b"")
    assert brain.workspace.settings.text("llm") == "off"

    monkeypatch.delenv("GEMINI_API_KEY")
    (home / ".wasurenagusa").mkdir()
    (home / ".wasurenagusa" / ".env").write_text("GEMINI_API_KEY=key-in-the-file\n")
    lesson = {"kind": "dont", "turn": 0, "quote": RULE, "description": "Install with pnpm"}
    gemini.play(answer({"lessons": [lesson | {"done": "npm", "why": "Locks", "instead": "pnpm"}]}))
    stop(project)
    assert [request.key for request in gemini.requests] == ["key-in-the-file"]
    assert [memory.description for memory in brain.memories()] == ["Install with pnpm"]

    (home / ".wasurenagusa" / ".env").unlink()
    stop(project)
    settings = brain.workspace.settings
    assert (settings.text("llm"), settings.text("gemini_api_key")) == ("off", "")
    assert len(gemini.requests) == 1


def test_a_key_does_not_overrule_the_users_refusal(brain, project, gemini):
    brain.workspace.settings.choose("llm", "off")
    stop(project)
    assert (gemini.requests, len(brain.memories())) == ([], 1)
