from support.commands import eventually, run
from support.scripted_api import ToolCall

RULE = "we don't use npm here, use pnpm"


def test_told_once_is_known_in_the_next_conversation(claude, brain, project, real_worker):
    run("init", "--agents", "claude", "--yes")
    claude.run(RULE, "Understood.")
    eventually(lambda: brain.memories() and not brain.workspace.jobs.waiting(project))

    later = claude.run("Add a date library", "Done.", arguments=["--verbose"])
    (request,) = later.requests
    (shown,) = (e["content"] for e in later.result if e.get("subtype") == "informational")
    assert "Brain learned" in shown and f"`brain forget {brain.memories()[0].name}`" in shown
    assert "Brain learned" not in request.text
    assert RULE.lower() in request.text.lower()
    assert len(brain.memories()) == 1


def test_a_nudged_agent_and_the_extractor_yield_no_twins(claude, brain, project, real_worker):
    run("init", "--agents", "claude", "--yes")
    save = {"name": "pm", "description": "Package manager", "instructions_markdown": "It is pnpm."}
    done = claude.run(RULE, ToolCall("mcp__brain__create", save), "Saved.", allow=["mcp__brain"])
    assert "save it once" in done.requests[0].text
    eventually(lambda: not brain.workspace.jobs.waiting(project))
    assert [memory.name for memory in brain.memories()] == ["pm"]
