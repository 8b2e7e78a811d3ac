"""Whether a document speaks of a change. An everyday word counts only where it is set as code."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher

from brain.anchors.symbols import symbols_in
from brain.memory.identifiers import mentioned_files, mentioned_identifiers
from brain.memory.model import Memory
from brain.tasks.specs.documents import is_source
from brain.tasks.specs.history import Change

_FLAG = r"(?<![\w-])--[a-z]\w+(?:-\w+)+"
_ROUTE = r"(?<![\w/.:])/[a-z][\w-]+(?:/[\w-]+)+"
_SET_AS_CODE = re.compile(
    r"`(\w+)`|(\w+)\((?!s\))|^#+ +([a-z]\w+) *$|(\w+) ?(?:function\b|関数)",
    re.ASCII | re.MULTILINE,
)
_COMPOUND = re.compile(r"[^\W_]_+[^\W_]|[a-z0-9][A-Z]")
_CALL = re.compile(r"(?<![\w.])(\w+)\((?!s\))", re.ASCII)
_MEMBER = re.compile(r"(?=\b(\w+)(?:\.|::|#)(\w+))", re.ASCII)
# In a language with no parser, a line that opens a definition.
_HEADER = re.compile(
    r"\b(?:def|fun|func|function|fn|class|module|struct|interface)\s+(?:self\.)?(\w+)"
    r"|^\s*(?!return\b|else\b|new\b|await\b)(?:[\w<>\[\]*&:]+\s+)+\*?(\w+)\([^;]*$",
    re.ASCII,
)
# What a program's users type: a setting, a variable, a flag or a route.
_QUOTED = re.compile(rf"""["'`]([A-Za-z]\w*_\w+|{_FLAG}|{_ROUTE})["'`]""", re.ASCII)


class Mentions:
    """The files and names in one document."""

    def __init__(self, text: str) -> None:
        note = Memory("", content=text)
        self.files = {path.lstrip("/").rpartition("../")[2] for path in mentioned_files(note)}
        self._names = mentioned_identifiers(note)
        self._names.update(re.findall(f"{_FLAG}|{_ROUTE}", text, re.ASCII))
        self._names.update(map("".join, _SET_AS_CODE.findall(text)))
        self._names.update(f"{name}()" for name in _CALL.findall(text))
        self._names.update(map(".".join, _MEMBER.findall(text)))

    def among(self, spellings: set[str], names: set[str]) -> set[str]:
        return (self.files & spellings) | (self._names & names)


class Spellings:
    """The ways to write a path that can mean no other file."""

    def __init__(self, files: Iterable[str]) -> None:
        self._files = set(files)
        self._counts = Counter(tail for path in self._files for tail in _tails(path))

    def of(self, *paths: str) -> set[str]:
        spellings = set(paths)
        for path in paths:
            itself = 1 if path in self._files else 0
            spellings.update(tail for tail in _tails(path) if self._counts[tail] <= itself)
        return spellings


def changed_names(change: Change) -> set[str]:
    """What a document would call the things that were added, removed or altered."""
    if not is_source(change.path):
        return set()
    before, after = change.before or "", change.after or ""
    old, new = symbols_in(change.old_path, before), symbols_in(change.path, after)
    names: set[str] = set()
    if old is None or new is None:
        names.update(_enclosing_definitions(before.splitlines(), after.splitlines()))
    else:
        differing = {(s.name, s.fingerprint) for s in old} ^ {(s.name, s.fingerprint) for s in new}
        existed = {symbol.name for symbol in old}
        for name, _ in differing:
            names.update(_ways_to_write(name, is_new=name not in existed))
    # Only lines that went: a new one that quotes a setting is usually one more use of it.
    for line in _uncommented(before) - _uncommented(after):
        names.update(_QUOTED.findall(line))
    return {name for name in names if len(name) > 2}


def _ways_to_write(name: str, *, is_new: bool) -> Iterator[str]:
    *owners, own = name.split(".")
    if owners:
        yield f"{owners[-1]}.{own}"
    if _COMPOUND.search(own):
        yield own
    elif not owners:
        # A document that said `log` before there was such a function meant something else.
        yield f"{own}()" if is_new else own


def _uncommented(text: str) -> set[str]:
    lines = map(str.strip, text.splitlines())
    return {line for line in lines if not line.startswith(("#", "//"))}


def _enclosing_definitions(before: list[str], after: list[str]) -> Iterator[str]:
    for tag, *ends in SequenceMatcher(None, before, after).get_opcodes():
        if tag != "equal":
            for lines, (start, end) in ((before, ends[:2]), (after, ends[2:])):
                if start < end and not any(_headers(lines[start : start + 1])):
                    yield next(_headers(reversed(lines[:start])), "")
                yield from _headers(lines[start:end])


def _headers(lines: Iterable[str]) -> Iterator[str]:
    return (found[1] or found[2] for line in lines if (found := _HEADER.search(line[:200])))


def _tails(path: str) -> list[str]:
    parts = path.split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]
