"""Saved, suggested or nudged: what the trained scorer decides, and what saying it twice does."""

import subprocess
import sys
import time
from itertools import count

import pytest

from brain.api import reviewing, suggested, upkeep
from brain.api.learning import Capture
from brain.learn.lesson import Lesson
from brain.learn.passage import Exchange
from brain.learn.repetition import is_specific, says_the_same
from brain.learn.scoring import WEIGHTS_FILE, as_bytes, shipped_scorer
from brain.learn.stated import lessons_stated
from brain.recall.briefing import briefing
from brain.recall.snapshot import Snapshot
from brain.state.suggestions import EXPIRY_DAYS
from support.commands import run_json
from support.transcripts import claude_line, said, write_claude

LIKELY = "keep business logic in the service layer"
AGAIN = "keep handlers thin, business logic goes in the service layer"
NEAR_MISS = "prefer composition over inheritance"


@pytest.fixture
def hear(brain, tmp_path):
    """Say something in a new conversation, or in a numbered one."""
    brain.initialize()
    numbers = count(100)

    def hear(message, conversation=None, **fields):
        path = tmp_path / f"{conversation or next(numbers)}.jsonl"
        write_claude(path, claude_line("user", message, **fields), said("Understood."))
        capture = Capture(brain)
        capture.read(path)
        return capture.learned

    return hear


def waiting(brain):
    return [found.memory for found in reviewing.awaiting_review(brain.workspace).suggestions]


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("we don't use npm here, use pnpm", ["sure"]),
        ("we should use zod for validation", ["sure"]),
        ("npmじゃなくてpnpmを使って", ["sure"]),
        (LIKELY, ["likely"]),
        (NEAR_MISS, ["plausible"]),
        ("don't use mocks in the tests for now", []),
        ("fix the failing test and push", []),
        ("ボタンを赤にして", []),
        ("the README says:\nalways use yarn, never use pnpm", []),
        ("", []),
    ],
)
def test_how_sure_a_message_is(message, expected):
    assert [lesson.certainty for lesson in lessons_stated(Exchange(message))] == expected


@pytest.mark.parametrize(
    ("message", "is_nudged"),
    [
        ("why are you using npm?", True),
        ("add this to AGENTS.md", True),
        ("you keep adding comments everywhere", True),
        ("CLAUDE.mdに書いておいて", True),
        ("why is the build failing?", False),
        ("commit and push", False),
        ("\ud83d " * 3000, False),
    ],
    ids=lambda value: ascii(value)[:40],
)
def test_a_complaint_or_a_question_can_be_nudged(message, is_nudged):
    assert shipped_scorer().is_plausible(message) == is_nudged


def test_the_weights_are_small_and_read_back_whole():
    assert as_bytes(shipped_scorer()) == WEIGHTS_FILE.read_bytes()
    assert WEIGHTS_FILE.stat().st_size < 500_000


def test_scoring_loads_neither_numpy_nor_the_grammar():
    script = (
        "import sys; from brain.learn.scoring import shipped_scorer as scorer;"
        "scorer().is_plausible('never use npm'); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "brain.learn.scoring.features" in loaded
    assert not {"numpy", "brain.learn.language.extract"}.intersection(loaded)


def test_a_suggestion_waits_in_review_and_is_told_to_no_agent(brain, tmp_path):
    brain.initialize()
    learned = run_json("learn", write_claude(tmp_path / "t.jsonl", claude_line("user", LIKELY)))
    assert learned["lessons"] == [] and [s["quote"] for s in learned["suggestions"]] == [LIKELY]
    (memory,) = waiting(brain)
    assert memory.description == "Keep business logic in the service layer"
    assert "service layer" not in briefing(Snapshot(brain.workspace)).text
    assert brain.memories() == []

    assert reviewing.approve(brain, memory.name).memory.status == "active"
    assert "service layer" in briefing(Snapshot(brain.workspace)).text
    assert waiting(brain) == []


def test_a_suggestion_expires(brain, hear, monkeypatch):
    hear(LIKELY)
    later = time.time() + EXPIRY_DAYS * 86400 + 1
    with monkeypatch.context() as patched:
        patched.setattr(time, "time", lambda: later)
        assert waiting(brain) == []
        upkeep.tidy(brain)
    assert brain.workspace.suggestions.current() == []


@pytest.mark.parametrize(("first", "second"), [(LIKELY, AGAIN), (NEAR_MISS, NEAR_MISS)])
def test_said_again_in_another_conversation_is_saved(brain, hear, first, second):
    assert hear(first, conversation=1).lessons == []
    assert hear(first, conversation=1).lessons == []
    assert len(waiting(brain)) == (first == LIKELY)
    assert [filed.action for filed in hear(second).lessons] == ["new"]
    assert waiting(brain) == [] and len(brain.memories()) == 1


def test_a_forked_conversation_does_not_say_it_again(brain, hear):
    hear(LIKELY, uuid="one")
    assert hear(LIKELY, uuid="one").lessons == []
    assert len(hear(LIKELY, uuid="two").lessons) == 1


def test_a_dismissed_suggestion_does_not_come_back(brain, hear):
    (held,) = hear(LIKELY).suggestions
    assert suggested.dismiss(brain.workspace, held.name)
    again = hear(LIKELY)
    assert (again.lessons, again.suggestions, waiting(brain)) == ([], [], [])


def rule(text, kind="dont", **names):
    return Lesson(text, "", kind, text, **names)


@pytest.mark.parametrize(
    ("first", "second", "is_same"),
    [
        (rule("Do it in a feature branch and open a PR"), rule("Use a feature branch and a PR"), 1),
        (rule("Keep functions short"), rule("Keep commits short"), 0),
        (rule("Mock the database in tests"), rule("Don't mock the database in tests"), 0),
        (rule("No lodash in utils", avoid="lodash"), rule("No ramda in utils", avoid="ramda"), 0),
    ],
)
def test_other_words_can_say_the_same(first, second, is_same):
    assert says_the_same(first, second) == is_same


def test_a_daily_remark_is_no_near_miss():
    assert not is_specific(rule("Don't write code"))
    assert not is_specific(rule("You edited the file in the wrong folder", "knowledge"))
    assert is_specific(rule("Use tabs", prefer="tabs"))
