"""`read`: reading a file, by a tool or by a plain command."""

from collections.abc import Iterator

from brain.guards.code_changes import covers
from brain.guards.rules import Rule, Violation
from brain.guards.steps import Step


def find(rule: Rule, step: Step) -> Iterator[Violation]:
    by_tool = step.tool.paths if step.tool.action == "read" else ()
    reads = [*((named, None) for named in by_tool), *((n, r) for r in step.runs for n in r.reads)]
    for named, run in reads:
        # A guard may also name a file outside the project, such as `~/.ssh/*`.
        for path in step.facts.project_paths(named) or _outside(named):
            if covers(rule.guard.get("read"), path):
                yield rule.broken(path, path, run)


def _outside(named: str) -> list[str]:
    from pathlib import Path

    path = Path(named)
    at_home = path.is_relative_to(Path.home())
    return [f"~/{path.relative_to(Path.home()).as_posix()}" if at_home else named.lstrip("/")]
