"""What breaks a guard. The hook, `brain check` and the editor all ask here."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from brain.guards.commands import matches, may_match
from brain.guards.literals import required_literal
from brain.guards.waivers import is_waived
from brain.memory.globs import glob_matches
from brain.memory.guard import compile_pattern
from brain.memory.model import Guard, Memory
from brain.store.location import STORE_FOLDER
from brain.workspace import Workspace

MAX_FILE_BYTES = 2_000_000

_MAX_MATCHES_IN_A_FILE = 1000


class Violation(NamedTuple):
    """`start` and `end` are offsets into the text. `line` counts from 1."""

    memory: Memory
    path: str = ""
    line: int = 1
    start: int = 0
    end: int = 0
    fix: str | None = None


class Guards:
    """The guards in force in one project, blocking ones first."""

    def __init__(self, workspace: Workspace) -> None:
        catalog = workspace.catalog
        replaced = set(catalog.values("replaces"))
        self._guards: list[tuple[Memory, Guard]] = [
            (memory, memory.guard)
            for memory in sorted(catalog.having("guard"), key=lambda m: not m.is_blocking)
            # A newer word from the user lifts a reminder. A block stands until it is reviewed.
            if memory.guard and (memory.is_blocking or memory.name not in replaced)
            if not workspace.filters.project or workspace.filters.accepts(memory)
            if memory.guard_project in ("", workspace.filters.project or memory.guard_project)
            if not workspace.overrules(memory)
        ]

    def __bool__(self) -> bool:
        return bool(self._guards)

    @property
    def protected(self) -> list[str]:
        """The globs of every path guard."""
        return [glob for _, guard in self._guards for glob in guard.path]

    def in_command(self, script: str) -> tuple[list[Violation], list[str], list[str]]:
        """The command guards that `script` breaks, and the paths it plainly writes and removes."""
        suspects = [(m, g) for m, g in self._guards if g.command and may_match(g.command, script)]
        if not suspects and not self.protected:
            return [], [], []
        from brain.guards.shell import simple_commands

        commands = simple_commands(script)
        broken = [m for m, guard in suspects if any(matches(guard.command, c) for c in commands)]
        written = [path for command in commands for path in command.writes]
        removed = [path for command in commands for path in command.removes]
        return list(map(Violation, broken)), written, removed

    def in_change_of(self, path: str) -> list[Violation]:
        """The guards that protect the file at this project-relative path."""
        return [Violation(memory, path) for memory, g in self._guards if _covers(g.path, path)]

    def watch_code_in(self, path: str) -> bool:
        return any(self._code_guards(path))

    def in_code(
        self, path: str, text: str, lines: Collection[int] | None = None
    ) -> list[Violation]:
        """Forbidden code in `text`, or only that which touches the given line numbers."""
        found = (
            violation
            for memory, guard in self._code_guards(path)
            if required_literal(guard.code) in text
            for violation in _find(memory, guard, path, text, lines)
        )
        return sorted(found, key=lambda violation: violation.start)

    def _code_guards(self, path: str) -> Iterator[tuple[Memory, Guard]]:
        for memory, guard in self._guards:
            if guard.code and _covers(guard.files or ("**",), path):
                yield memory, guard


def _covers(globs: tuple[str, ...], path: str) -> bool:
    # A memory has to be free to quote what it forbids, and a guard to be mended.
    return any(glob_matches(glob, path) for glob in globs) and STORE_FOLDER not in path.split("/")


def _find(
    memory: Memory, guard: Guard, path: str, text: str, lines: Collection[int] | None
) -> Iterator[Violation]:
    line, counted_to, found = 1, 0, 0
    for match in compile_pattern(guard.code).finditer(text):
        start, end = match.span()
        line, counted_to = line + text.count("\n", counted_to, start), start
        spanned = range(line, line + text.count("\n", start, max(start, end - 1)) + 1)
        if lines is not None and not any(number in lines for number in spanned):
            continue
        if not is_waived(text[start : start + 2000].partition("\n")[0], memory.name):
            yield Violation(memory, path, line, start, end, _fix(guard, match))
            if (found := found + 1) == _MAX_MATCHES_IN_A_FILE:
                return


def _fix(guard: Guard, match: re.Match[str]) -> str | None:
    r"""The replacement, with \1 or $1 standing for a group. All else in it is plain text."""

    def group(reference: re.Match[str]) -> str:
        number = int(reference[1])
        return (match.group(number) or "") if number <= len(match.groups()) else reference[0]

    return guard.replacement and re.sub(r"[\\$]([1-9])", group, guard.replacement)
