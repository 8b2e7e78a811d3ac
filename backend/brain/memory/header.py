"""A note's front matter, read tolerantly and edited one key at a time.

An edit replaces the lines of its own key alone. That is how unknown keys, comments, order and
spelling survive, even in a header that a strict YAML reader would refuse.
"""

import re
from typing import Any, NamedTuple

import yaml

from brain.memory import yaml_text
from brain.memory.model import Problem
from brain.memory.typed_values import TypedValue, typed_value
from brain.memory.yaml_text import Value

_MAX_HEADER_CHARACTERS = 100_000
_OPENING_FENCE = re.compile(r"\s*---[ \t]*\n")
_CLOSING_FENCE = re.compile(r"^(---|\.\.\.)[ \t]*(\n|\Z)", re.MULTILINE)
_KEY_LINE = re.compile(r"""["']?([^\s#:："'-][^:："']{0,80})["']?[:：](.*)""")


class _Entry(NamedTuple):
    key: str
    start: int
    stop: int


class Header:
    """The front matter and body of one text. Keys are compared in lower case."""

    def __init__(self, text: str) -> None:
        self.body = text
        self.values: dict[str, Value] = {}
        self.problems: list[Problem] = []
        self._lines: list[str] = []
        self._first_line = 1
        if opening := _OPENING_FENCE.match(text):
            self._first_line = opening.group().count("\n") + 1
            self._read(text[opening.end() :])

    def line_of(self, key: str) -> int:
        starts = [entry.start for entry in self._entries() if entry.key == key]
        return self._first_line + starts[-1] if starts else 1

    def numbered_lines(self) -> list[tuple[int, str]]:
        return list(enumerate(self._lines, self._first_line))

    def set(self, key: str, value: Any) -> None:
        """Give `key` a value, or remove it with None. Its comments stay."""
        lines = [] if value is None else yaml_text.dump_entry(key, value)
        entries = [entry for entry in self._entries() if entry.key == key]
        if not entries:
            self._lines += lines
        for entry in reversed(entries):
            typed, old_lines = self._typed(entry), self._lines[entry.start : entry.stop]
            comments = typed.comments if typed else yaml_text.comments_in(old_lines)
            has_room = len(lines) == 1 or lines[:1] == [f"{key}:"]  # Not within a quoted text.
            if has_room and 0 in comments:
                lines[0] += f"  {comments.pop(0)}"
            self._lines[entry.start : entry.stop] = [*lines, *comments.values()]
            lines = []

    def lines_of(self, key: str) -> list[str]:
        """An entry as it was typed."""
        entries = (entry for entry in self._entries() if entry.key == key)
        return [line for entry in entries for line in self._lines[entry.start : entry.stop]]

    def set_lines(self, key: str, lines: list[str]) -> None:
        end = len(self._lines)
        entry = next((e for e in self._entries() if e.key == key), _Entry(key, end, end))
        self._lines[entry.start : entry.stop] = lines

    @property
    def comments(self) -> list[str]:
        """The comments that have a line to themselves."""
        return [line for line in self._lines if line.startswith("#")]

    def add_comment(self, line: str) -> None:
        self._lines.append(line)

    def with_body(self, body: str) -> str:
        header = "".join(f"{line}\n" for line in ["---", *self._lines, "---"])
        return f"{header}\n{body}\n" if body else header

    def _read(self, text: str) -> None:
        closing = _CLOSING_FENCE.search(text)
        if closing is None:
            if _KEY_LINE.match(text.lstrip()):
                self._fail("the header has no closing `---` line", -1)
            return
        source = text[: closing.start()]
        lines = source.split("\n")[:-1]
        is_prose = not any(_KEY_LINE.match(line.lstrip()) for line in lines) and any(
            line.strip() and not line.lstrip().startswith("#") for line in lines
        )
        if is_prose:
            return  # Two horizontal rules, not a header.
        self._lines, self.body = lines, text[closing.end() :]
        if len(source) > _MAX_HEADER_CHARACTERS:
            self._fail(f"the header is longer than {_MAX_HEADER_CHARACTERS:,} characters", -1)
            return
        try:
            self._read_values(source)
        except yaml_text.OversizedYamlError as error:
            self._fail(f"the header is refused: {error}", -1)

    def _read_values(self, source: str) -> None:
        entries = self._entries()
        typed = {entry: value.text for entry in entries if (value := self._typed(entry))}
        if (whole := _load_mapping(source)) is not None:
            self.values = whole
        else:
            for entry in entries:
                if entry not in typed:
                    self._read_entry(entry)
            if not entries:
                self._fail("the header is not a list of `key: value` lines", 0)
        self.values |= {entry.key: text for entry, text in typed.items()}
        seen = set()
        for key, start, _ in entries:
            if key in seen:
                self._fail(f"`{key}` is given twice in the header; remove one", start)
            seen.add(key)

    def _typed(self, entry: _Entry) -> TypedValue | None:
        return typed_value(entry.key, self._lines[entry.start : entry.stop], self._lines)

    def _read_entry(self, entry: _Entry) -> None:
        """Read one entry of a header that is not valid as a whole, as its author meant it."""
        first, *rest = self._lines[entry.start : entry.stop]
        typed = re.split("[:：]", first, maxsplit=1)[1].strip()
        repaired = "\n".join([f"value: {typed}", *(line.expandtabs(2) for line in rest)])
        if (loaded := _load_mapping(repaired)) is not None:
            self.values[entry.key] = loaded["value"]
        elif typed and not rest and not _is_unfinished(typed):
            self.values[entry.key] = typed
        else:
            self._fail(f"the value of `{entry.key}` is not valid YAML", entry.start)

    def _entries(self) -> list[_Entry]:
        starts = [
            (index, _normalize_key(match.group(1)))
            for index, line in enumerate(self._lines)
            if (match := _KEY_LINE.match(line))
        ]
        entries = []
        for position, (start, key) in enumerate(starts, 1):
            stop = starts[position][0] if position < len(starts) else len(self._lines)
            # Blank lines and comments above the next key belong to that key.
            while self._lines[stop - 1][:1] == "#" or not self._lines[stop - 1].strip():
                stop -= 1
            entries.append(_Entry(key, start, stop))
        return entries

    def _fail(self, message: str, index: int) -> None:
        self.problems.append(Problem(message, self._first_line + index, blocking=True))


def _load_mapping(source: str) -> dict[str, Value] | None:
    try:
        loaded = yaml_text.load(source) or {}
    except yaml_text.OversizedYamlError:
        raise
    except yaml.YAMLError:
        return None
    if not isinstance(loaded, dict):
        return None
    return {_normalize_key(key): value for key, value in loaded.items()}


def _normalize_key(key: str) -> str:
    return key.strip().lower().replace("-", "_")


def _is_unfinished(typed: str) -> bool:
    closer = {"[": "]", "{": "}", '"': '"', "'": "'"}.get(typed[0])
    return closer is not None and closer not in typed[1:]
