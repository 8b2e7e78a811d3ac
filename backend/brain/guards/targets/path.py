"""`path`: creating, changing or deleting a file."""

from collections.abc import Iterator

from brain.guards.code_changes import covers
from brain.guards.rules import Rule, Violation
from brain.guards.steps import Step


def find(rule: Rule, step: Step) -> Iterator[Violation]:
    globs = rule.guard.path
    for path, _, run in step.changes:
        if covers(globs, path):
            yield rule.broken(path, path, run)
    # What git ignores counts only if the guard spells out its path, so that protecting
    # `package.json` does not protect `node_modules`.
    spelled_out = [glob.strip("/").removesuffix("/**") for glob in globs]
    for run in step.runs:
        for folder in run.removes:
            inside = (
                path for path in step.facts.files_in(folder, spelled_out) if covers(globs, path)
            )
            if path := next(inside, ""):
                yield rule.broken(path, path, run)
