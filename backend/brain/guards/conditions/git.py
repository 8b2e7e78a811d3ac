"""`git`: the checkout has work that is `uncommitted`, or `unpushed`."""

from brain.guards.git_commands import is_git, uncommitted
from brain.guards.rules import Violation
from brain.guards.steps import Step


def holds(state: str, violation: Violation, step: Step) -> bool:
    work = uncommitted(step, violation.run) if state == "uncommitted" else step.facts.unpushed()
    is_so = work is None or bool(work)
    for run in step.runs_before(violation.run):
        if is_git(run, "commit"):
            is_so = state == "unpushed"
        elif is_git(run, "stash" if state == "uncommitted" else "push"):
            is_so = False
    return is_so
