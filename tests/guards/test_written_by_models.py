"""Guards from the user's own agent, and from the configured LLM."""

import json
import re

import pytest

from brain.api import enforcing
from brain.api.guarding import check_examples
from brain.memory.guard import read_guard
from brain.memory.model import Memory
from support.commands import run, run_json
from support.environment import REPOSITORY
from support.gemini_api import answer
from support.mcp_client import connect
from support.transcripts import ran, user, write_claude

PUSH = {"command": "^git push", "branch": "main", "stops": ["git push"], "allows": ["git pull"]}
VAGUE = "Leave the trunk to the release team"


@pytest.fixture
def agent(project):
    run("add", VAGUE, "--kind", "dont", "--name", "trunk")
    with connect(project) as connected:
        yield connected


def test_the_guides_own_examples_pass():
    guide = (REPOSITORY / "prompts/guard-guide.txt").read_text("utf-8")
    shapes = [json.loads(line) for line in re.findall(r"(?m)^\{.*", guide)]
    assert len(shapes) > 5
    for shape in shapes:
        check_examples(Memory("guide", guard=read_guard(shape)))


def test_the_prompt_lists_a_rule_until_it_has_a_guard(agent):
    assert f'{{"name": "trunk", "text": "{VAGUE}"}}' in agent.prompt("enforce")
    assert "does not stop" in agent.refused(
        "update", name="trunk", guard=PUSH | {"branch": "x", "stops": ["git push o main"]}
    )
    saved = agent.call("update", name="trunk", guard=PUSH | {"level": "block"})
    assert saved["guard"] == PUSH | {"level": "remind"}
    assert "no further rule" in agent.prompt("enforce")


def test_a_host_that_keeps_to_the_schema_can_still_say_everything(agent):
    steps = [{"write": "a.py", "text": "x"}, {"stop": True}]
    finish = {"finish": True, "changed": '["*", "!*.md"]', "stops": [json.dumps(steps)]}
    agent.call("update", name="trunk", guard=PUSH)
    saved = agent.call("update", name="trunk", guard=finish, add_guard=True)
    assert saved["guard"][1] == finish | {
        "changed": ["*", "!*.md"],
        "stops": [steps],
        "level": "remind",
    }
    assert "has no key `brunch`" in agent.refused("update", name="trunk", guard={"brunch": "x"})


def test_the_author_is_told_what_a_guard_would_have_stopped(agent, project, home):
    folder = home / ".claude/projects" / re.sub(r"[^A-Za-z0-9]", "-", str(project))
    folder.mkdir(parents=True)
    steps = [user("Build it"), ran("npx tsc -p ."), ran("make")]
    write_claude(folder / "past.jsonl", *steps, cwd=str(project))
    (project / "a.py").write_text("x = 1\nprint(x)\n")
    guards = [{"command": "^tsc"}, {"code": r"print\(", "files": "*.py"}]
    notice = agent.call("update", name="trunk", guard=guards)["notice"]
    assert "1 of 2 past commands, such as: npx tsc -p ." in notice and "a.py:2" in notice


def test_the_llm_corrects_a_refused_guard_and_is_asked_once(brain, gemini):
    run("add", VAGUE, "--kind", "dont", "--name", "trunk")
    brain.workspace.settings.choose("llm", "gemini")
    tries = (PUSH | {"command": "^git psh"}, PUSH | {"level": "block"})
    gemini.play(*(answer({"rules": [{"number": 1, "guards": json.dumps([g])}]}) for g in tries))
    run("list")
    brain.workspace.queue("tidy")
    run("worker")
    assert enforcing.JOB in [
        job.kind for job in brain.workspace.jobs.waiting(brain.workspace.folder)
    ]

    for _ in range(2):
        brain.workspace.queue(enforcing.JOB)
        run("worker")
    assert len(gemini.requests) == 2 and "does not stop its example" in gemini.requests[1].prompt
    assert run_json("show", "trunk")["guard"] == PUSH | {"level": "remind"}


def test_doctor_plays_the_examples_again(project):
    run("add", VAGUE, "--name", "trunk")
    header = "guard: {command: ^yarn$, stops: [yarn add x]}"
    (project / ".brain/knowledge/trunk.md").write_text(f"---\n{header}\n---\nNo yarn\n")
    assert "trunk: the guard does not stop its example" in run("doctor", status=1).stdout


def test_a_guard_against_everyday_work_is_only_proposed(project):
    for number in range(10):
        (project / f"m{number}.ts").write_text("console.log(1)\n")
    result = run("add", "Never use `console.log`", "--kind", "dont", "--name", "log")
    assert "in 10 of 10 files" in result.stderr and "no guard was set" in result.stderr
    assert "guard" not in run_json("show", "log")


def test_in_a_team_an_agents_guards_for_one_section_add_up(project):
    (project / "AGENTS.md").write_text("# Work\n\n- Never ship on a whim\n- Never hoard things\n")
    run("init", "--team", "--yes")
    with connect(project) as agent:
        for rule, command in (("Never ship on a whim", "^ship"), ("Never hoard things", "^hoard")):
            agent.call("update", name="work", guard={"command": command, "rule": rule})
    run("approve", "work-proposal")
    assert [row["status"] for row in run_json("rules")["rules"]] == ["enforced", "enforced"]
