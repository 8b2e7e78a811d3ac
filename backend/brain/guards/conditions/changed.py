"""`changed`: the work changes such a file."""

from brain.guards.git_commands import work_of
from brain.guards.rules import Violation
from brain.guards.steps import Step
from brain.memory.globs import globs_match


def holds(globs: tuple[str, ...], violation: Violation, step: Step) -> bool:
    work = work_of(violation, step)
    return work is None or any(globs_match(globs, path) for path in work)
