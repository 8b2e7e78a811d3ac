"""What reaches the model through real Claude Code, in a project set up only by `brain init`."""

import json
import re

import pytest

from brain.memory.model import Memory
from brain.service import Brain
from support.commands import run
from support.scripted_api import ToolCall

RULE = "Install packages with pnpm, never npm"
REFUNDS = "Refund webhooks are verified with the signing secret of the ledger service"
ERROR = 'OperationalError: database "shop_test" does not exist'
FIX = "Start the fixture database with make seed-db"
ROUNDING = "Totals are rounded half to even"


@pytest.fixture(autouse=True)
def remembering_project(claude, project):
    (project / "src").mkdir()
    (project / "src" / "invoice.py").write_text("TAX = 10\n")
    run("init", "--agents", "claude", "--yes")
    with Brain.open(project) as brain:
        brain.create(Memory("use-pnpm", RULE, "", "dont"))
        brain.create(Memory("refund-webhooks", REFUNDS, "Unsigned ones are dropped."))
        brain.create(Memory("seed-db", FIX, f"It mends `{ERROR}`."))
        brain.create(Memory("rounding", ROUNDING, "The auditors require it of `src/invoice.py`."))


def notes(request):
    return "\n".join(re.findall(r"<project-notes\b.*?</project-notes>", request.text, re.DOTALL))


@pytest.mark.parametrize("folder", [".", "src"])
def test_a_conversation_starts_with_the_rules_alone(claude, folder):
    (request,) = claude.run("Good morning.", "Hello.", cwd=folder).requests
    assert notes(request).count(RULE) == 1
    assert "use-pnpm" in notes(request)
    assert not [text for text in (REFUNDS, FIX, ROUNDING) if text in request.text]


def test_the_owners_answer_is_told_and_the_questionnaire_is_not(claude, project):
    profile = project / ".brain" / "owner-profile.md"
    edited = profile.read_text("utf-8").replace("[ ] After every step", "[x] After every step")
    profile.write_text(edited, "utf-8")
    (request,) = claude.run("Good morning.", "Hello.").requests
    assert "How often to report progress: After every step" in notes(request)
    assert "At each milestone" not in request.text


def test_a_prompt_brings_the_memory_that_bears_on_it_once(claude):
    first = claude.run("How are refund webhooks verified?", "By signature.")
    assert REFUNDS in notes(first.requests[0])
    assert FIX not in first.requests[0].text

    (again,) = claude.run("Are all refund webhooks verified?", "Yes.", resume=first).requests
    assert notes(again).count(REFUNDS) == 1
    assert notes(again).count(RULE) == 1


def test_the_model_can_search_over_mcp(claude):
    search = ToolCall("mcp__brain__search", {"query": "refund webhooks"})
    before, after = claude.run("Look it up.", search, "Found.", allow=["mcp__brain"]).requests
    assert search.name in before.tool_names
    (result,) = after.tool_results
    assert not result.is_error, result.text
    found, _ = json.JSONDecoder().raw_decode(result.text)
    assert found["result"][0]["name"] == "refund-webhooks"


def test_a_failing_command_brings_its_fix(claude, project):
    (project / "check.sh").write_text(f"echo '{ERROR}' >&2; exit 1\n")
    command = ToolCall("Bash", {"command": "sh check.sh"})
    before, after = claude.run("Go ahead.", command, "It failed.", allow=["Bash"]).requests
    assert after.tool_results[0].is_error
    assert FIX not in before.text
    assert FIX in notes(after)


def test_reading_a_file_brings_the_memory_that_mentions_it(claude, project):
    read = ToolCall("Read", {"file_path": str(project / "src" / "invoice.py")})
    before, after = claude.run("Go ahead.", read, "Read it.").requests
    assert "TAX = 10" in after.tool_results[0].text
    assert ROUNDING not in before.text
    assert notes(after).count(ROUNDING) == 1


def test_hooks_grant_no_permission(claude, project):
    path = project / "src" / "invoice.py"
    read = ToolCall("Read", {"file_path": str(path)})
    write = ToolCall("Write", {"file_path": str(path), "content": "TAX = 0\n"})
    result = claude.run("Go ahead.", read, write, "I may not.").result
    assert [denial["tool_name"] for denial in result["permission_denials"]] == ["Write"]
    assert path.read_text() == "TAX = 10\n"


def test_a_subagent_gets_the_rules(claude):
    task = {"description": "Greet", "prompt": "Wave back.", "subagent_type": "general-purpose"}
    delegate = ToolCall("Agent", {**task, "run_in_background": False})
    _, subagent, _ = claude.run("Delegate this.", delegate, "Waved.", "Done.").requests
    assert "Wave back." in subagent.text and "Delegate this." not in subagent.text
    assert RULE in notes(subagent)


def test_rules_and_memories_come_back_after_compaction(claude):
    first = claude.run("How are refund webhooks verified?", "By signature.")
    claude.run("/compact", "<summary>We had a short talk.</summary>", resume=first)
    (request,) = claude.run("Are all refund webhooks verified?", "Yes.", resume=first).requests
    assert "We had a short talk." in request.text
    assert "How are refund webhooks verified?" not in request.text
    assert notes(request).count(RULE) == 1
    assert notes(request).count(REFUNDS) == 1
