"""`brain review`, and suggestions wherever a memory can be reviewed."""

import json
import os
import select
import subprocess
import sys

import pytest
from typer.testing import CliRunner

import brain.api as api
from brain.api import awaiting, changing
from brain.api.deciding import Walk
from brain.errors import BrainError
from brain.frontends.cli.app import command_tree
from brain.guards.tool_calls import guard_key
from brain.memory.model import Guard, Memory
from support.commands import eventually, run
from support.lessons import learn, suggest
from support.mcp_client import connect

RULE = "Use pnpm, never npm"


def cli(*arguments, answers=""):
    app = command_tree(arguments[0])
    return CliRunner().invoke(app, arguments, input=answers, catch_exceptions=False).output


def state(brain):
    """All that a decision can change, less versions and dates."""
    memories = {
        m.name: (m.status, m.description, m.content, m.guard, m.replaces, m.fingerprints, m.weight)
        for m in brain.memories()
    }
    waiting = [(i.group, i.memory.name, i.evidence) for i in awaiting.items(brain.workspace)]
    return memories, waiting, sorted(brain.workspace.learning.evidence())


def a_lesson(brain, project):
    learn(brain, RULE)


def a_lesson_that_lifts_a_guard(brain, project):
    changing.remember(brain, Memory("old", "Use npm, never pnpm", kind="dont"), by="person")
    changing.remember(brain, Memory("new", RULE, kind="dont"), by="lesson")


def a_proposal(brain, project):
    brain.create(Memory("", "The port is 5432", "Use TLS."))
    brain.create(Memory("new", "The port is 5433", status="inbox", replaces="the-port-is-5432"))


def a_request_to_forget(brain, project):
    brain.create(Memory("yarn", "No yarn", kind="dont", guard=Guard("^yarn", level="block")))
    changing.forget(brain, "yarn", by="agent")


def a_suggestion(brain, project):
    brain.initialize()
    suggest(brain, RULE)


def an_overridden_guard(brain, project):
    brain.create(Memory("yarn", "No yarn", kind="dont", guard=(guard := Guard("^yarn"))))
    for conversation in "abc":
        brain.workspace.activity.note_override(guard_key(guard), conversation)


def a_stale_memory(brain, project):
    (project / "pay.py").write_text("def pay():\n    return 1\n")
    changing.remember(brain, Memory("pay", "Pay once", anchors=("pay.py#pay",)), by="person")
    (project / "pay.py").write_text("def pay():\n    return charge_twice()\n")


@pytest.mark.parametrize(
    "waiting",
    [
        *(a_lesson, a_lesson_that_lifts_a_guard, a_proposal, a_request_to_forget),
        *(a_suggestion, an_overridden_guard, a_stale_memory),
    ],
)
def test_each_decision_settles_the_item_and_can_be_undone(brain, project, waiting):
    waiting(brain, project)
    before, walk = state(brain), Walk(brain)
    for decide in (walk.forget, walk.approve):
        walk.look_again()
        decide()
        assert awaiting.items(brain.workspace) == walk.queue == []
        walk.undo()
        assert state(brain) == before


def test_with_nothing_to_read_it_lists_and_changes_nothing(brain, project):
    learn(brain, RULE)
    a_proposal(brain, project)
    suggest(brain, "Never use [bold]\x1b[2Jyarn")
    before, listed = state(brain), run("review").stdout
    for text in (
        "To review: 1 lesson, 1 proposal, 1 suggestion.",
        f"You said (2026-03-02, claude): no! {RULE}",
        "An agent is stopped once in a conversation before running",
        "- The port is 5432\n",
        "+ The port is 5433\n",
        "[bold]\ufffd[2Jyarn",
    ):
        assert text in listed
    items = json.loads(cli("review", "--json", answers="a\n"))["items"]
    assert [item["group"] for item in items] == ["learned", "proposals", "suggestions"]
    assert state(brain) == before
    assert "To review here: 1 lesson, 1 proposal, 1 suggestion." in run().stdout


@pytest.mark.parametrize(
    ("answers", "statuses"),
    [
        ("a\nf\n", {"c": "active", "a": "inbox"}),
        ("skip\nA\n", {"c": "inbox", "b": "active", "a": "active"}),
        ("all\nu\nforget\nq\na\n", {"b": "inbox", "a": "inbox"}),
    ],
)
def test_answers_from_a_pipe(brain, answers, statuses):
    for name, text in zip("abc", ("Deploy on Monday", "The port is 80", "Tabs"), strict=True):
        brain.create(Memory(name, text, status="inbox"))
    cli("review", answers=answers)
    assert {memory.name: memory.status for memory in brain.memories()} == statuses


def test_a_wrong_answer_in_a_pipe_stops_before_the_rest_go_astray(brain):
    learn(brain, RULE)
    with pytest.raises(BrainError, match="'yes' is not one of"):
        cli("review", answers="yes\nf\n")
    assert len(brain.memories()) == 1


@pytest.mark.parametrize(
    ("add", "wording", "stops", "notice"),
    [
        (learn, "Use pnpm, never yarn", "yarn", "made from the new wording"),
        (learn, "Think before adding a package", None, "was removed"),
        (learn, "Always use pnpm, never npm", "npm", "is unchanged"),
        (suggest, "pnpm を使って。yarn は使わないで", "yarn", "made from the new wording"),
    ],
)
def test_the_guard_follows_a_corrected_wording(brain, add, wording, stops, notice):
    brain.initialize()
    add(brain, RULE)
    before = state(brain)
    cli("review", answers=f"e\n{wording}\nu\n")
    assert state(brain) == before
    assert notice in cli("review", answers=f"e\n{wording}\na\n")
    (rule,) = brain.memories()
    assert (rule.description, rule.status) == (wording, "active")
    assert rule.guard.command.startswith(f"^{stops}") if stops else rule.guard is None
    assert RULE in brain.workspace.learning.evidence(rule.name)[0].quote
    assert awaiting.items(brain.workspace) == []


def test_anchors_follow_a_corrected_wording(brain, project):
    for name in ("index.d.ts", "index.d.cts", "build.js"):
        (project / name).write_text("export {};\n")
    rule = Memory("", "Don't edit `index.d.ts`", kind="dont", anchors=("index.d.ts", "build.js"))
    changing.remember(brain, rule, by="lesson")
    cli("review", answers="e\nDon't edit `index.d.cts`\na\n")
    (rule,) = brain.memories()
    assert rule.anchors == ("build.js", "index.d.cts")
    assert "index.d.ts" not in dict(rule.fingerprints)


def test_a_guard_written_by_hand_outlives_a_new_wording_until_it_is_lifted(brain, project):
    an_overridden_guard(brain, project)
    assert "check that it fits" in cli("review", answers="e\nUse pnpm, never npm\n")
    assert brain.get("yarn").guard == Guard("^yarn")
    cli("review", answers="g\na\n")
    assert brain.get("yarn").guard is None


def test_what_changed_meanwhile_is_neither_approved_unseen_nor_undone(brain):
    name, walk = learn(brain, RULE), Walk(brain)
    brain.update(name, content="An agent added this.")
    with pytest.raises(BrainError, match="changed since it was shown"):
        walk.approve()
    walk.look_again()
    walk.approve()
    brain.update(name, content="A later edit.")
    with pytest.raises(BrainError, match="nothing was undone"):
        walk.undo()
    assert (brain.get(name).status, brain.get(name).content) == ("active", "A later edit.")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_in_a_terminal_one_key_decides_and_ctrl_c_keeps_it(brain):
    import termios

    brain.create(Memory("a", "Deploy on Monday", status="inbox"))
    brain.create(Memory("b", "The port is 80", status="inbox"))
    ours, theirs = os.openpty()
    with subprocess.Popen(["brain", "review"], stdin=theirs, stdout=theirs) as process:
        try:
            for key in (b"a", b"\x03"):
                screen = b""
                while b"[q] quit" not in screen:
                    assert select.select([ours], [], [], 40)[0], screen
                    screen += os.read(ours, 4096)
                eventually(lambda: not termios.tcgetattr(theirs)[3] & termios.ICANON)
                os.write(ours, key)
            assert process.wait(40) == 0
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)
    assert {m.name: m.status for m in brain.memories()} == {"a": "inbox", "b": "active"}


def test_a_suggestion_is_for_people_only(brain, project):
    brain.create(Memory("port", "The port is 80"))
    rules = ("Never feed the zebra", "Never paint the fence", "Never wake the owl")
    zebra, fence, owl = (suggest(brain, rule) for rule in rules)
    with connect(project) as agent:
        assert "feed" not in str(agent.call("search", query="zebra"))
    assert "zebra" not in cli("search", "zebra") + cli("list") + cli("context")
    assert "told to no agent" in cli("show", zebra) and "ugh. Never" in cli("show", zebra)
    assert cli("forget", zebra) == f"Dismissed {zebra}\n"
    assert cli("approve", fence).startswith("Approved never-paint-the-fence")
    with api.open(project) as opened:
        assert opened.get(owl).description == "Never wake the owl"
        with pytest.raises(BrainError, match="no memory"):
            opened.forget(owl, by="agent")
        opened.forget(owl)
        assert opened.review().suggestions == []
