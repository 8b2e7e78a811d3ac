"""`command`: a command, as typed or in a normal form."""

from collections.abc import Iterator

from brain.guards.commands import may_match
from brain.guards.rules import Rule, Violation
from brain.guards.steps import Step


def find(rule: Rule, step: Step) -> Iterator[Violation]:
    pattern = rule.guard.command
    if not (step.tool.command and may_match(pattern, step.tool.command)):
        return
    from brain.guards.matching import is_forbidden

    for run in step.runs:
        if run.words and is_forbidden(rule, run.words):
            yield rule.broken(" ".join(run.words), run=run)
