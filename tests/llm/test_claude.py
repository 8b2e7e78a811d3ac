import json
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
from pydantic import BaseModel

from brain.agents.transcripts.turns import Turn
from brain.learn.advice import write_lessons
from brain.learn.consent import chosen_llm
from brain.learn.lesson import Signal
from brain.llm import LlmError, LlmQuotaError, LlmUnavailableError
from brain.llm.claude import ClaudeCli
from brain.state.agent_calls import is_own_session, llm_call_in_progress, new_own_session_id
from brain.tasks.agent import outcome_in
from support.commands import eventually, stub_program
from support.scripted_api import HttpError, ToolCall

PRINT_PORT = """echo '{"type": "result", "structured_output": {"number": 1}}'"""


class Port(BaseModel):
    number: int


@pytest.fixture
def real(brain, claude, monkeypatch):
    claude.put_on_path(monkeypatch)
    brain.workspace.settings.choose("llm", "claude")
    return chosen_llm(brain.workspace)


@pytest.fixture
def stub(brain, tmp_path, monkeypatch):
    def install(script):
        stub_program(tmp_path / "bin", "claude", script, monkeypatch)
        brain.workspace.settings.choose("llm", "claude")
        return chosen_llm(brain.workspace)

    return install


def test_the_client_writes_lessons_without_tools_hooks_or_a_transcript(real, claude, tmp_path):
    hook = {"hooks": [{"type": "command", "command": f"touch {tmp_path}/hooked"}]}
    settings = {"hooks": {"SessionStart": [hook], "Stop": [hook]}}
    (claude.folder / "config" / "settings.json").write_text(json.dumps(settings))
    said = "ポートは4100にした"
    draft = {"kind": "config", "turn": 0, "quote": said, "description": said, "content": "4100"}
    claude.api.play(ToolCall("StructuredOutput", {"lessons": [draft]}), "Done.")
    [lesson] = write_lessons(real, [Turn("user", said)], 0, [Signal("setting", "")])
    assert (lesson.kind, lesson.quote) == ("config", said)
    assert said in claude.api.requests[0].text
    assert claude.api.requests[0].tool_names == ["StructuredOutput"]
    assert not (tmp_path / "hooked").exists()
    assert not list(claude.folder.rglob("*.jsonl"))


def test_a_file_mentioned_in_the_prompt_is_not_sent(real, claude, tmp_path):
    (tmp_path / "private.txt").write_text("the walrus is asleep")
    claude.api.play(ToolCall("StructuredOutput", {"number": 1}), "Done.")
    real.ask(f"Look at @{tmp_path}/private.txt please", Port)
    assert "walrus" not in claude.api.requests[0].text


@pytest.mark.parametrize(
    ("reply", "error"),
    [
        (HttpError(429, "rate_limit_error"), LlmQuotaError),
        (HttpError(529, "overloaded_error"), LlmUnavailableError),
        (HttpError(401, "authentication_error"), LlmError),
        ("I would rather not.", LlmError),
    ],
)
def test_the_clients_failures_are_told_apart(real, claude, reply, error):
    claude.api.answer_with(lambda request: reply)
    with pytest.raises(LlmError) as caught:
        real.ask("Which port?", Port)
    assert caught.type is error


def test_the_child_gets_a_marker_an_empty_folder_and_none_of_our_keys(stub, tmp_path, monkeypatch):
    monkeypatch.setenv("GEMINI_API_KEY", "withheld-key")
    monkeypatch.setenv("SLACK_WEBHOOK_URL", "withheld-webhook")
    record = f'env > {tmp_path}/env; ls -A > {tmp_path}/files; echo "$@" > {tmp_path}/arguments'
    stub(f"{record}; {PRINT_PORT}").ask("Which port?", Port)
    assert "BRAIN_INSIDE_LLM=1" in (tmp_path / "env").read_text()
    assert "withheld" not in (tmp_path / "env").read_text()
    assert not (tmp_path / "files").read_text()
    assert is_own_session((tmp_path / "arguments").read_text().split("--session-id ")[1])


def test_a_call_that_leads_to_another_starts_one_child(stub, project, tmp_path):
    (tmp_path / "nested.py").write_text(
        "from pathlib import Path\n"
        "from pydantic import BaseModel\n"
        "from brain.learn.consent import chosen_llm\n"
        "from brain.state.agent_calls import llm_call_in_progress\n"
        "from brain.workspace import Workspace\n"
        "print('in progress:', llm_call_in_progress())\n"
        f"chosen_llm(Workspace(Path({str(project)!r}))).ask('Again?', BaseModel)\n"
    )
    nested = f"env -u BRAIN_INSIDE_LLM {sys.executable} {tmp_path}/nested.py > {tmp_path}/log 2>&1"
    llm = stub(f"mkdir {tmp_path}/started && {nested}; {PRINT_PORT}")
    assert llm.ask("Which port?", Port).number == 1
    assert "in progress: True" in (tmp_path / "log").read_text()
    assert "another call to the LLM is under way" in (tmp_path / "log").read_text()
    assert not llm_call_in_progress()


def test_a_time_out_ends_the_whole_process_tree(stub, tmp_path):
    stub(f"sleep 60 & echo $! > {tmp_path}/pid; wait")
    with pytest.raises(LlmUnavailableError, match="no answer"):
        ClaudeCli(shutil.which("claude"), "haiku", new_own_session_id, timeout=1).ask("?", Port)
    pid = (tmp_path / "pid").read_text().strip()
    eventually(lambda: not is_running(pid), seconds=10)


@pytest.mark.parametrize(
    ("script", "error", "cause"),
    [
        ("echo 'unknown option --safe-mode' >&2; exit 1", LlmError, "unknown option"),
        ("""echo '{"is_error": true, "result": "Not logged in"}'""", LlmError, "Not logged in"),
        (
            """echo '[{"is_error": true, "result": "Usage limit reached"}]'""",
            LlmQuotaError,
            "limit",
        ),
    ],
)
def test_other_output_is_a_clear_error(stub, script, error, cause):
    with pytest.raises(error, match=cause):
        stub(script).ask("Which port?", Port)


@pytest.mark.parametrize(
    ("status", "ends_in", "wait"),
    [
        ("rejected", 9000, 9060),
        ("rejected", -5, 60),
        ("rejected", 1e6, 86_400),
        ("allowed", 9, 3600),
    ],
)
def test_a_limit_lasts_until_the_time_that_the_client_gives(stub, tmp_path, status, ends_in, wait):
    limit = {"status": status, "resetsAt": int(time.time() + ends_in)}
    events = [
        {"type": "rate_limit_event", "rate_limit_info": limit},
        {"type": "result", "is_error": True, "result": "You've hit your limit"},
    ]
    (tmp_path / "output").write_text(json.dumps(events))
    with pytest.raises(LlmQuotaError) as caught:
        stub(f"cat {tmp_path}/output").ask("Which port?", Port)
    waits = [caught.value.retry_after, outcome_in(tmp_path / "output").retry_after]
    assert waits == pytest.approx([wait, wait], abs=20)


def is_running(pid):
    if sys.platform == "linux":
        try:
            return ") Z " not in Path(f"/proc/{pid}/stat").read_text()
        except OSError:
            return False
    return subprocess.run(["ps", "-p", pid], capture_output=True).returncode == 0
