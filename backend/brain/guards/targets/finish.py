"""`finish`: the main agent ending its turn."""

from collections.abc import Iterator

from brain.guards.rules import Rule, Violation
from brain.guards.steps import Step


def find(rule: Rule, step: Step) -> Iterator[Violation]:
    if step.ends_turn:
        yield rule.broken("")
