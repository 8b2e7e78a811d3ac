import subprocess
import sys

import pytest

from brain.frontends.worker import drain
from support.commands import run
from support.hooks import Claude, Cursor, send


@pytest.mark.parametrize(
    "data",
    [b"", b"{", b"[]", b"\xff\xfe\0", b'{"hook_event_name": 7}', b"[" * 100_000, b" " * 10_000_001],
    ids=lambda data: repr(data[:8]),
)
def test_bad_input_is_passed_over(shop, data):
    assert send(data) is None


def test_odd_fields_and_unknown_events_are_passed_over(shop):
    claude = Claude(shop)
    assert claude.send("FromTheFuture") is None
    assert claude.send("PreToolUse", tool_name="Edit", tool_input=[1], cwd=None) is None
    assert run("hook", "--an-old-flag", input=claude.payload("Stop").decode()).stdout == ""


def test_stopping_and_compacting_are_never_blocked(shop):
    claude = Claude(shop)
    for trigger in ("manual", "auto", "auto"):
        assert claude.send("PreCompact", trigger=trigger) is None
    for active in (True, False, False):
        assert claude.send("Stop", stop_hook_active=active) is None


def test_a_damaged_cache_costs_one_recall_and_is_rebuilt(shop, brain):
    brain.close()
    for path in brain.workspace.cache.rglob("*"):
        if path.is_file():
            path.write_bytes(b"garbage" * 100)
    assert Claude(shop).send("UserPromptSubmit", prompt="payment retries") is None
    drain()
    assert "[retries]" in Claude(shop).context("UserPromptSubmit", prompt="payment retries")


def test_failures_reach_the_doctor(shop):
    send(b"not json")
    doctor = subprocess.run(["brain", "doctor"], capture_output=True, text=True)
    assert "hook: JSONDecodeError" in doctor.stdout


def test_a_project_without_a_store_is_left_alone(project, home):
    assert Claude(project).send("SessionStart") is None
    assert Cursor(project).send("preToolUse") == {"permission": "allow"}
    assert not (project / ".brain").exists() and not (home / "brain").exists()


def test_input_that_never_ends_is_given_up_on(shop):
    with subprocess.Popen(["brain", "hook"], stdin=subprocess.PIPE) as hook:
        assert hook.wait(timeout=60) == 0


def test_the_hook_loads_no_slow_library(shop):
    result = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "brain", "hook"],
        input=Claude(shop).payload("UserPromptSubmit", prompt="payment retries"),
        capture_output=True,
    )
    loaded = {line.rpartition("|")[2].strip() for line in result.stderr.decode().splitlines()}
    assert "tantivy" in loaded
    assert not loaded & {"numpy", "git", "typer", "yaml", "mcp", "filelock", "dataclasses"}
