"""The real client accepts each kind of reply that other tests will script."""

import json
import os
import shutil
import subprocess

import pytest

from support.claude_code import ClaudeCode
from support.scripted_api import HttpError, ScriptedApi, ToolCall


def test_a_tool_call_runs_and_its_conversation_resumes(claude):
    call = ToolCall("Bash", {"command": "echo $((6 * 7))"})
    first = claude.run("Multiply.", ["Let me see.", call], "Done.", allow=["Bash"])
    assert first.result["result"] == "Done."
    assert "Bash" in first.requests[0].tool_names
    assert [result.text for result in first.requests[1].tool_results] == ["42"]

    (request,) = claude.run("Thanks.", "Welcome.", resume=first).requests
    assert "Multiply." in request.text and "Thanks." in request.text


def test_an_http_error_reaches_the_client(claude):
    run = claude.run("Hello.", HttpError(429, "rate_limit_error", "slow down"), status=1)
    assert run.result["api_error_status"] == 429
    assert "slow down" in run.result["result"]


def test_a_request_beyond_the_script_fails_the_test(project, tmp_path):
    with pytest.raises(AssertionError, match="no reply left"), ScriptedApi() as api:
        ClaudeCode(api, tmp_path / "claude").run("Hello.", status=1)


def test_the_client_on_path_needs_no_variables_from_its_caller(claude, monkeypatch):
    claude.put_on_path(monkeypatch)
    claude.api.answer_with(lambda request: "pong" if "ping?" in request.text else "what?")
    wrapper = claude.folder / "bin" / "claude"
    assert shutil.which("claude") == str(wrapper)
    output = subprocess.check_output(
        [wrapper, "-p", "--output-format", "json"],
        input=b"ping?",
        env={"PATH": os.environ["PATH"]},
        timeout=120,
    )
    assert json.loads(output)["result"] == "pong"
