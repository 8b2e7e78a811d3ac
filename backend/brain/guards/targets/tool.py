"""`tool`: a call of a tool by its name."""

import re
from collections.abc import Iterator

from brain.guards.literals import required_literal
from brain.guards.rules import Rule, Violation
from brain.guards.steps import Step

_OURS = r"(?i)^(?:mcp\W*_*)?(?:workspace[-_])?brain[\W_]"


def find(rule: Rule, step: Step) -> Iterator[Violation]:
    name, pattern = step.tool.name, rule.guard.get("tool")
    if name and required_literal(pattern) in name and not re.match(_OURS, name):
        from brain.guards.commands import runs_only_brain
        from brain.memory.guard import compile_pattern

        if compile_pattern(pattern).search(name) and not runs_only_brain(step.runs):
            yield rule.broken(name)
