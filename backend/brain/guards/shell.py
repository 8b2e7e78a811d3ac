"""The simple commands that a shell script would run. Nothing is ever run or expanded."""

from typing import NamedTuple

from brain.guards.syntax import Call, parse
from brain.guards.wrappers import (
    Words,
    folder_changes,
    inner_commands,
    inner_script,
    plain_spelling,
    program_name,
    read_options,
)
from brain.guards.writes import removed_paths, resolve, written_paths

_MAX_DEPTH = 12


class SimpleCommand(NamedTuple):
    words: tuple[str, ...]  # Empty for a bare redirection, as in `done > file`.
    writes: tuple[str, ...]
    removes: tuple[str, ...] = ()


def simple_commands(script: str) -> list[SimpleCommand]:
    """Each command once, as it is written and in its plain spelling, wrappers included."""
    walk = _Walk(allowance=3 * len(script) + 50_000)
    walk.script(script, folder=".", depth=0)
    return list(walk.found)


class _Walk:
    """Follows scripts into the scripts that they run. A folder of None is an unknown one."""

    def __init__(self, allowance: int) -> None:
        self.found: dict[SimpleCommand, None] = {}
        # Characters left to parse, since scripts within scripts can multiply.
        self.allowance = allowance

    def script(self, text: str, folder: str | None, depth: int) -> None:
        if len(text) > self.allowance:
            return
        self.allowance -= len(text)
        outer: list[tuple[str | None, list[str | None]]] = []
        pushed: list[str | None] = []
        previous: str | None = None
        for step in parse(text):
            if step == "enter subshell":
                outer.append((folder, pushed))
                pushed = []
            elif step == "leave subshell":
                folder, pushed = outer.pop()
            else:
                words = tuple(step.words)
                self._command(words, step.outputs, _stdin(step), folder, depth)
                if step.forked or not words:
                    continue
                if words[0] == "popd":
                    folder = pushed.pop() if pushed else None
                elif words == ("cd", "-"):
                    previous, folder = folder, previous
                elif words[0] in ("cd", "pushd"):
                    if words[0] == "pushd":
                        pushed.append(folder)
                    operands = read_options(words[1:], "")[1]
                    previous, folder = folder, resolve(folder, operands[0] if operands else "~")

    def _command(
        self, words: Words, outputs: list[str], stdin: str, folder: str | None, depth: int
    ) -> None:
        paths = [resolve(folder, output) for output in outputs]
        plain = words
        if words:
            plain = plain_spelling(words)
            for change in folder_changes(words):
                folder = resolve(folder, change)
            paths += [resolve(folder, path) for path in dict.fromkeys(written_paths(plain))]
        writes = tuple(dict.fromkeys(p for p in paths if p and not p.startswith("/dev/")))
        if not words:
            if writes:
                self.found[SimpleCommand((), writes)] = None
            return
        removes = tuple(filter(None, (resolve(folder, path) for path in removed_paths(plain))))
        for spelling in (words, (plain[0], *words[1:]), plain):
            self.found[SimpleCommand(spelling, writes, removes)] = None
        if depth < _MAX_DEPTH:
            for inner in inner_commands(words):
                self._command(inner, [], stdin, folder, depth + 1)
            if script := inner_script(words, stdin):
                self.script(script, folder, depth + 1)


def _stdin(call: Call) -> str:
    """The text that a command reads, where the script spells it out."""
    source = call.piped_from
    if call.stdin or source is None or not source.words:
        return call.stdin
    name = program_name(source.words[0])
    if name == "echo":
        return " ".join(read_options(tuple(source.words[1:]), "")[1])
    return source.stdin if name == "cat" else ""
