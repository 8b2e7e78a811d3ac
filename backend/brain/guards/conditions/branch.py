"""`branch`: the branch being pushed to or, for anything but a push, the current one."""

from brain.guards.git_commands import branches_of
from brain.guards.rules import Violation
from brain.guards.steps import Step
from brain.memory.globs import name_matches


def holds(globs: tuple[str, ...], violation: Violation, step: Step) -> bool:
    branches = branches_of(step, violation.run, violation.path)
    return branches is None or any(name and name_matches(globs, name) for name in branches)
