"""`commit`: a commit's message, however it is passed."""

from collections.abc import Iterator

from brain.guards.rules import Rule, Violation
from brain.guards.steps import Step


def find(rule: Rule, step: Step) -> Iterator[Violation]:
    tool = step.tool
    if "commit" not in tool.command and not tool.commit_message:
        return
    from brain.guards.git_commands import commit_message, is_git
    from brain.memory.guard import compile_pattern

    pattern = compile_pattern(rule.guard.get("commit"), by_line=False)
    runs = (run for run in step.runs if is_git(run, "commit"))
    for text, run in [(tool.commit_message, None), *((commit_message(step, r), r) for r in runs)]:
        if text and pattern.search(text):
            yield rule.broken(text, run=run)
