"""`unless_ran`: no matching command or tool has run since the last edit that matters."""

from brain.guards.facts import Done
from brain.guards.history import done_by
from brain.guards.matching import script_matches
from brain.guards.rules import Violation
from brain.guards.steps import Step
from brain.memory.globs import globs_match
from brain.memory.guard import compile_pattern


def holds(pattern: str, violation: Violation, step: Step) -> bool:
    known, globs = step.facts.done(), violation.rule.guard.get("changed") or ("**",)
    earlier = (
        [*(known or ()), *done_by(step, before=violation.run)] if violation.run else known or ()
    )
    for done in reversed(earlier):
        if done.is_edit and globs_match(globs, done.text):
            # A turn that only answers a question need not run the tests.
            return done.is_this_turn or not step.ends_turn
        if _matches(pattern, done):
            return False
    return known is None or not step.ends_turn


def _matches(pattern: str, done: Done) -> bool:
    if done.kind == "tool":
        return bool(compile_pattern(pattern).search(done.text))
    return done.kind == "command" and script_matches(pattern, done.text)
