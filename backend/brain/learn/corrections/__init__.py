"""Reading a message together with the step that it corrects."""

from typing import NamedTuple

from brain.learn.lesson import Lesson
from brain.learn.passage import Exchange
from brain.workspace import Workspace


class Correction(NamedTuple):
    """`lasts` if the words and the step show that it is meant for good, whatever the tone."""

    lesson: Lesson
    lasts: bool


def correction_in(exchange: Exchange, workspace: Workspace | None = None) -> Correction | None:
    """The rule that the message lays down against what the agent had just done."""
    return None
