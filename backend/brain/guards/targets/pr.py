"""`pr`: a pull request's title and body, however they are passed."""

from collections.abc import Iterator

from brain.guards.rules import Rule, Violation
from brain.guards.steps import Step


def find(rule: Rule, step: Step) -> Iterator[Violation]:
    tool = step.tool
    if not (tool.pull_request or "gh" in tool.command or "glab" in tool.command):
        return
    from brain.guards.git_commands import is_pull_request, pull_request_text
    from brain.memory.guard import compile_pattern

    pattern = compile_pattern(rule.guard.get("pr"), by_line=False)
    runs = filter(is_pull_request, step.runs)
    for text, run in [(tool.pull_request, None), *((pull_request_text(step, r), r) for r in runs)]:
        if text and pattern.search(text):
            yield rule.broken(text, run=run)
