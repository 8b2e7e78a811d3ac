"""`code`: adding a line that matches."""

import re
from collections.abc import Iterator

from brain.guards.code_changes import Lines, Span, at_spans, in_added_code
from brain.guards.literals import required_literal
from brain.guards.rules import Rule, Violation
from brain.guards.steps import Step
from brain.memory.model import Guard


def find(rule: Rule, step: Step) -> Iterator[Violation]:
    return in_added_code(rule, step, in_text)


def in_text(rule: Rule, path: str, text: str, lines: Lines) -> Iterator[Violation]:
    if required_literal(rule.guard.code) in text:
        yield from at_spans(rule, path, text, lines, _spans(rule.guard, text))


def _spans(guard: Guard, text: str) -> Iterator[Span]:
    from brain.memory.guard import compile_pattern

    for match in compile_pattern(guard.code).finditer(text):
        start, end = match.span()
        # In `utcnow()` the brackets are an empty group, though their author means the call.
        if guard.code.endswith("()") and text.startswith("()", end):
            end += 2
        yield start, end, _fix(guard, match)


def _fix(guard: Guard, match: re.Match[str]) -> str | None:
    r"""The replacement, with \1 or $1 standing for a group. All else in it is plain text."""

    def group(reference: re.Match[str]) -> str:
        number = int(reference[1])
        return (match.group(number) or "") if number <= len(match.groups()) else reference[0]

    return guard.replacement and re.sub(r"[\\$]([1-9])", group, guard.replacement)
