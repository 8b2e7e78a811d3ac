"""`unless`: this does not match the target's own text."""

from brain.guards.rules import Violation
from brain.guards.steps import Step
from brain.memory.guard import compile_pattern


def holds(pattern: str, violation: Violation, step: Step) -> bool:
    target, run = violation.rule.guard.target, violation.run
    if run and target == "command":
        from brain.guards.matching import command_matches

        return not command_matches(pattern, run.outermost)
    # In a message, `^` is the start of the whole text.
    return not compile_pattern(pattern, by_line=target not in ("commit", "pr")).search(
        violation.text
    )
