"""The turns that are kept between two reads of a transcript."""

import json

from brain.agents.tools import ToolCall
from brain.agents.transcripts.turns import Turn
from brain.learn.passage import dump_turns, load_turns

CALL = ToolCall("Bash", "run", "ls", ("a",))
TURNS = [Turn("user", "Hi"), Turn("tool", "No", "9:00", CALL, failed=True)]


def test_turns_are_stored_by_field_name():
    stored = dump_turns(TURNS)
    assert json.loads(stored)[1]["tool"]["command"] == "ls"
    assert load_turns(stored) == TURNS


def test_turns_stored_as_lists_still_load():
    stored = """[
        ["user", "Hi", "", null, false, false],
        ["tool", "No", "9:00", ["Bash", "run", "ls", ["a"], []], true, false]
    ]"""
    assert load_turns(stored) == TURNS
