"""Quoted snippets: found by their text, whatever the spacing and the quote style."""

import re
from typing import NamedTuple

from brain.memory.encoding import normalize_newlines


class Span(NamedTuple):
    """Lines and characters (code points) count from 0, and the end is exclusive."""

    start_line: int
    start_character: int
    end_line: int
    end_character: int


def is_snippet(target: str) -> bool:
    return target[:1] in ("'", '"')


def unquoted(target: str) -> str:
    return target[1:].removesuffix(target[0]) if is_snippet(target) else target


def find_snippet(target: str, text: str) -> Span | None:
    """Where the part of an anchor after its `#` first stands in `text`."""
    letters = "".join(unquoted(target).split())
    if not letters:
        return None
    pattern = r"\s*".join("[\"']" if letter in "\"'" else re.escape(letter) for letter in letters)
    # `retries = 3` stands neither in `retries = 30` nor in `max_retries = 3`.
    if re.match(r"\w", letters[0], re.ASCII):
        pattern = rf"(?<![A-Za-z0-9_]){pattern}"
    if re.match(r"\w", letters[-1], re.ASCII):
        pattern += r"(?![A-Za-z0-9_]|(?<=\d)\.\d)"
    text = normalize_newlines(text)
    found = re.search(pattern, text)
    return Span(*_position(text, found.start()), *_position(text, found.end())) if found else None


def _position(text: str, offset: int) -> tuple[int, int]:
    return text.count("\n", 0, offset), offset - text.rfind("\n", 0, offset) - 1
