"""The line that a host shows the user."""

import json
import re
import shlex

import pytest

from brain.agents.registry import host_of
from brain.api import changing
from brain.frontends.hook.respond import respond
from brain.memory.model import Guard, Memory
from support.commands import run
from support.hooks import Claude, Copilot, Cursor
from support.lessons import learn, suggest

RULE = "Use pnpm, never npm"


def answer(host, name="UserPromptSubmit", is_probe=False, **fields):
    payload = json.loads(host.payload(name, prompt="Carry on", **fields))
    record = host_of(payload)
    event = record.read_event(payload)
    return record.write_reply(event, respond(event, is_probe=is_probe)) or {}


def shown(project, name="UserPromptSubmit", session="s1"):
    return answer(Claude(project, session), name).get("systemMessage", "")


def let_days_pass(brain, days):
    brain.workspace.activity.database.execute("UPDATE marks SET at = at - ?", days * 86400)


@pytest.mark.parametrize("event", ["SessionStart", "UserPromptSubmit", "Stop"])
def test_a_lesson_is_announced_once_and_not_to_the_model(brain, project, event):
    name = learn(brain, RULE)
    first = answer(Claude(project), event)
    line = f"Brain learned “{RULE}” (enforced). To undo: `brain forget {name}`"
    assert first.pop("systemMessage") == line
    assert "brain forget" not in str(first)
    learn(brain, RULE)
    assert shown(project, event, session="s2") == ""


def test_a_lesson_is_not_announced_by_the_prompt_that_lifts_it(brain, project):
    learn(brain, RULE)
    payload = json.loads(Claude(project).payload("UserPromptSubmit", prompt="drop the npm rule"))
    reply = respond(host_of(payload).read_event(payload), is_probe=False)
    assert "took this rule back" in reply.context and not reply.notice


def test_only_an_event_that_is_seen_uses_up_the_news(brain, project, monkeypatch):
    learn(brain, "Keep answers short")
    unseen = [
        answer(Cursor(project), "beforeSubmitPrompt"),
        answer(Copilot(project)),
        answer(Claude(project), turn_id="t1"),
        answer(Claude(project), "SessionStart", is_probe=True),
        answer(Claude(project), "SubagentStart", agent_id="a1"),
        answer(Claude(project), "SessionEnd"),
    ]
    for variable, value in [
        ("CLAUDE_CODE_ENTRYPOINT", "claude-vscode"),
        ("CLAUDE_CODE_ENTRYPOINT", "sdk-cli"),
        ("BRAIN_INSIDE_TASK", "1"),
    ]:
        with monkeypatch.context() as patch:
            patch.setenv(variable, value)
            unseen.append(answer(Claude(project), "SessionStart"))
    assert not any("systemMessage" in one or "Brain learned" in str(one) for one in unseen)
    assert "“Keep answers short” (not enforced)" in shown(project)


def test_many_lessons_share_a_short_message_and_settled_ones_are_left_out(brain, project):
    for number in range(7):
        brain.create(Memory(f"r{number}", f"Rule {number} \x1b[2J" + "x" * 150, status="inbox"))
        brain.workspace.activity.note_event("learned", f"r{number}", "claude")
    brain.forget("r6")
    brain.move("r5", "active", "approve")
    message = shown(project)
    assert re.findall(r"forget (r\d)", message) == ["r2", "r3", "r4"]
    assert "and 2 more" in message and len(message) < 600 and "\x1b" not in message
    assert shown(project) == ""


def test_the_command_can_be_pasted(brain, project):
    brain.initialize()
    inbox = brain.store.folder("inbox")
    inbox.mkdir(exist_ok=True)
    (inbox / "it's $HOME.md").write_text("Keep answers short\n")
    (lesson,) = brain.memories()
    brain.workspace.activity.note_event("learned", lesson.name, "claude")
    run(*shlex.split(shown(project).split("`")[1])[1:])
    assert brain.memories() == []


def test_what_was_lifted_is_announced_with_its_way_back(brain, project):
    name = learn(brain, RULE)
    brain.forget(name)
    brain.create(Memory("yarn", "No yarn", kind="dont", guard=Guard("^yarn", level="block")))
    proposal = changing.forget(brain, "yarn", by="agent").memory
    for lifted in (name, "yarn"):
        brain.workspace.activity.note_event("lifted", lifted, "claude")
    assert shown(project).splitlines() == [
        f"Brain lifted “{RULE}”. To undo: `brain restore {name}`",
        f"Brain still enforces “No yarn”. To lift it: `brain approve {proposal.name}`",
    ]


def test_review_is_mentioned_at_a_start_every_few_days(brain, project):
    brain.create(Memory("port", "The port is 5433", status="inbox"))
    suggest(brain, "Never touch the zebra module")
    assert shown(project) == ""
    first = answer(Claude(project), "SessionStart")
    assert first["systemMessage"].startswith("Brain: 2 lessons await review")
    assert "zebra" not in str(first)
    let_days_pass(brain, 2)
    assert shown(project, "SessionStart", "s2") == ""
    let_days_pass(brain, 2)
    assert "2 lessons" in shown(project, "SessionStart", "s3")
