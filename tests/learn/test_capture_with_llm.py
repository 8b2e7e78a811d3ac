import pytest
from brain.learn.capture import Capture

from brain.frontends.worker import drain
from support.gemini_api import answer, failure
from support.transcripts import said, user, write_claude

RULE = "we don't use npm here, use pnpm"
VAGUE = "No, that's wrong again, I told you about the fixtures"


@pytest.fixture
def hear(brain, gemini, tmp_path):
    brain.initialize()
    brain.workspace.settings.choose("llm", "gemini")

    def hear(*messages):
        steps = [step for message in messages for step in (user(message), said("OK."))]
        Capture(brain).read(write_claude(tmp_path / "conversation.jsonl", *steps))

    return hear


def lesson(quote, description):
    draft = {"kind": "dont", "turn": 0, "quote": quote, "description": description}
    return answer({"lessons": [draft | {"done": "Did it", "why": "It breaks", "instead": "Ask"}]})


def test_the_llm_writes_the_lesson_and_only_when_there_is_one(brain, gemini, hear):
    gemini.play(lesson(RULE, "Install with pnpm"))
    hear(RULE)
    hear("Thanks! Now add a login page.")
    assert [(m.description, "💡" in m.content) for m in brain.memories()] == [
        ("Install with pnpm", True)
    ]
    assert len(gemini.requests) == 1


def test_after_a_quota_error_nothing_is_lost_and_nothing_more_is_sent(brain, gemini, hear):
    gemini.play(failure(429, "RESOURCE_EXHAUSTED"))
    for number in range(5):
        hear(f"we don't use tool{number} here, use other{number}")
    assert (len(brain.memories()), len(gemini.requests)) == (5, 1)


def test_what_only_the_llm_can_settle_is_asked_again_later(brain, gemini, hear):
    gemini.play(failure(503, "UNAVAILABLE"), lesson(VAGUE, "Reuse the fixtures"))
    hear(VAGUE)
    assert brain.memories() == []
    brain.workspace.state.execute("UPDATE jobs SET not_before = 0")
    drain()
    assert [memory.description for memory in brain.memories()] == ["Reuse the fixtures"]


def test_the_llm_neither_confines_a_personal_rule_nor_saves_a_retraction(brain, gemini, hear):
    rule, retraction = "Never use npm in any of my projects", "Forget the npm rule in all my repos"
    gemini.play(lesson(rule, "Never use npm"), lesson(retraction, "npm is allowed"))
    hear(rule)
    assert [memory.personal for memory in brain.memories()] == [True]
    hear(f"{retraction}. I told you, that's wrong!")
    assert (brain.memories(), len(gemini.requests)) == ([], 2)
