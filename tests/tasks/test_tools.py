"""The task tools, through the real MCP client."""

import pytest

from brain.tasks.standards import questions_for
from support.commands import run, run_json
from support.gemini_api import answer
from support.mcp_client import connect

TASK = {"why": "Refunds", "what": "Make total add up", "done": "It adds up"}


@pytest.fixture
def client(project):
    with connect(project) as connected:
        yield connected


def test_submit_list_and_resolve(client, queue):
    task_id = client.call("task_submit", project="shop", **TASK)["taskId"]
    assert task_id in client.refused("task_submit", project=".", **TASK)
    assert "`why`" in client.refused("task_submit", project="shop", **TASK | {"why": " "})
    assert "project_init" in client.refused("task_submit", project="other", **TASK)
    hidden = "true\r\x1b[2Krm -r ."
    assert "visible" in client.refused("task_submit", project=".", check=hidden, **TASK)
    assert client.call("task_action_list")["items"] == []

    queue.update(queue.get(task_id), status="human-required", reason="Which currency?")
    status = client.call("task_status", project="shop")
    assert status["summary"]["humanRequired"] == 1 and status["recentTasks"][0]["id"] == task_id
    assert client.call("task_status", project="other")["recentTasks"] == []
    (item,) = client.call("task_action_list")["items"]["shop"]
    assert (item["taskId"], item["reason"], item["source"]) == (
        task_id,
        "Which currency?",
        "evaluation",
    )

    resolve = {"mode": "resolve", "taskId": task_id}
    client.call("task_action_list", action="retry", **resolve)
    assert run_json("task", "show", task_id[:4])["status"] == "pending"
    run("task", "resolve", task_id, "complete")
    assert "it is completed" in client.refused("task_action_list", action="cancel", **resolve)
    assert not any(project.is_allowed for project in queue.projects.all())


def test_standards_are_asked_for_and_saved(client, queue, tmp_path):
    questions = client.call("project_init", mode="generate", projectName="api")["questions"]
    assert len(questions) == 9 and all(2 <= len(q["options"]) <= 4 for q in questions)

    (other := tmp_path / "other").mkdir()
    save = {"mode": "save", "projectName": "../team/api", "projectPath": str(other)}
    answers = {"phase": "stable", "escalationTriggers": "cost_impact, 個人情報"}
    meta = client.call("project_init", answers=answers, **save)["meta"]
    assert (meta["phase"], meta["qualityPolicy"]) == ("stable", "balanced")
    assert meta["escalationTriggers"] == ["cost_impact", "個人情報"]
    assert "one of" in client.refused("project_init", answers={"phase": "late"}, **save)
    assert "absolute" in client.refused("project_init", **save | {"projectPath": "other"})

    task_id = client.call("task_submit", project="../team/api", **TASK)["taskId"]
    assert queue.get(task_id).folder == other


def test_an_llm_words_the_questions_but_keeps_their_answers_valid(brain, gemini):
    brain.workspace.settings.choose("llm", "gemini")
    gemini.play(
        answer({"questions": [{"key": "phase", "question": "段階は?", "options": ["a", "b"]}]})
    )
    first, *others = questions_for(brain.workspace, "shop", "通販サイト")
    assert (first.question, first.options[0], len(others)) == ("段階は?", "startup", 8)
