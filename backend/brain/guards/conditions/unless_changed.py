"""`unless_changed`: no such file is changed, uncommitted or on this branch."""

from collections.abc import Iterator

from brain.guards.git_commands import uncommitted
from brain.guards.rules import Violation
from brain.guards.steps import Step
from brain.memory.globs import globs_match


def holds(globs: tuple[str, ...], violation: Violation, step: Step) -> bool:
    return not any(globs_match(globs, path) for path in _changed(violation, step))


def _changed(violation: Violation, step: Step) -> Iterator[str]:
    """The cheapest to find come first. This turn's edits may be in a commit already."""
    yield from (done.text for done in step.facts.done() or () if done.is_edit and done.is_this_turn)
    yield from uncommitted(step, violation.run) or ()
    yield from step.facts.on_branch() or ()
