"""Putting lessons and suggestions in place, without a conversation to learn them from."""

from brain.api import suggested
from brain.api.lessons import file_lesson
from brain.learn.lesson import Lesson

SAID_AT = "2026-03-02T09:00:00+00:00"


def suggest(brain, rule):
    """Returns the suggestion's name."""
    lesson = Lesson(rule, "", "dont", f"ugh. {rule}", certainty="likely")
    hearing = suggested.Hearing(SAID_AT, "claude", "talk.jsonl")
    return suggested.hold(brain.workspace, lesson, hearing, [], dry_run=False).name


def learn(brain, rule, body=""):
    """Returns the lesson's name."""
    lesson = Lesson(rule, body, "dont", f"no! {rule}")
    name = file_lesson(brain, lesson, host="claude", date=SAID_AT, llm=None).name
    brain.workspace.activity.note_event("learned", name, "claude", "s1/", rule)
    return name
