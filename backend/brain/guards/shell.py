"""The simple commands that a shell script would run. Nothing is ever run or expanded."""

from itertools import takewhile
from typing import NamedTuple

from brain.agents.tools import Edit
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
from brain.guards.writes import (
    patched,
    read_paths,
    removed_paths,
    resolve,
    written_paths,
    written_text,
)

_MAX_DEPTH = 12


class SimpleCommand(NamedTuple):
    words: tuple[str, ...]  # Empty for a bare redirection, as in `done > file`.
    writes: tuple[str, ...]
    removes: tuple[str, ...] = ()


class Run(NamedTuple):
    """One command of a script. Its paths start from the folder in which the script began.

    `outermost` has its words with the wrappers, such as `sudo`, that stand before them.
    """

    number: int
    words: Words
    outermost: Words
    plain: Words
    folder: str | None
    stdin: str
    edits: tuple[Edit, ...]
    removes: tuple[str, ...]
    reads: tuple[str, ...]


def runs_of(script: str, folder: str = "") -> list[Run]:
    """Its commands in order, with those that wrappers and inner shells run, begun in `folder`."""
    walk = _Walk(allowance=3 * len(script) + 50_000)
    walk.script(script, resolve(".", folder or "."), depth=0)
    return walk.found


def simple_commands(script: str) -> list[SimpleCommand]:
    """Each command once, as it is written and in its plain spelling, wrappers included."""
    found = (
        SimpleCommand(spelling, tuple(edit.path for edit in run.edits), run.removes)
        for run in runs_of(script)
        for spelling in (run.words, (*run.plain[:1], *run.words[1:]), run.plain)
    )
    return list(dict.fromkeys(found))


class _Walk:
    """Follows scripts into the scripts that they run. A folder of None is an unknown one."""

    def __init__(self, allowance: int) -> None:
        self.found: list[Run] = []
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
                self._command(words, step, folder, depth)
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

    def _command(self, words: Words, call: Call, folder: str | None, depth: int) -> None:
        """`words` are the `call`'s own, or those of a command that it wraps."""
        outermost, stdin = tuple(call.words), _stdin(call)
        edits: dict[str | None, tuple[str | None, str]] = {}
        reads = []
        if words == outermost:
            printed = _printed(call) if call.outputs else ""
            for output in call.outputs:
                edits[resolve(folder, output)] = ("" if output in call.appended else None, printed)
            reads = [resolve(folder, path) for path in call.inputs]
        plain, removes = words, []
        if words:
            plain = plain_spelling(words)
            for change in folder_changes(words):
                folder = resolve(folder, change)
            content = written_text(plain, stdin)
            edits |= {resolve(folder, path): content for path in written_paths(plain)}
            edits |= {resolve(folder, path): (old, new) for path, old, new in patched(plain, stdin)}
            removes = [resolve(folder, path) for path in removed_paths(plain)]
            reads += [resolve(folder, path) for path in read_paths(plain)]
        written = tuple(
            Edit(path, *text)
            for path, text in edits.items()
            if path and not path.startswith("/dev/")
        )
        if words or written:
            paths = (tuple(filter(None, found)) for found in (removes, reads))
            self.found.append(
                Run(len(self.found), words, outermost, plain, folder, stdin, written, *paths)
            )
        if words and depth < _MAX_DEPTH:
            for inner in inner_commands(words):
                self._command(inner, call, folder, depth + 1)
            if script := inner_script(words, stdin):
                self.script(script, folder, depth + 1)


def _stdin(call: Call) -> str:
    """The text that a command reads, where the script spells it out."""
    if call.stdin or call.piped_from is None:
        return call.stdin
    return _printed(call.piped_from, follows_pipe=False)


def _printed(call: Call, *, follows_pipe: bool = True) -> str:
    """The text that a command prints, where the script spells it out."""
    name, arguments = program_name(call.words[0]) if call.words else "", call.words[1:]
    if name in ("cat", "tee"):
        return _stdin(call) if follows_pipe else call.stdin
    if name == "echo":
        options = list(takewhile(lambda word: word in ("-n", "-e", "-E", "-ne", "-en"), arguments))
        text = " ".join(arguments[len(options) :])
        return text.replace("\\n", "\n") if "e" in "".join(options) else text
    if name == "printf" and arguments:
        return "\n".join(arguments[1:] if "%s" in arguments[0] else arguments).replace("\\n", "\n")
    return ""
