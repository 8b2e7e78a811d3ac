"""Which lines of a source file a change adds."""

from collections import Counter
from typing import AnyStr

from brain.memory.encoding import LEGACY_ENCODINGS, decode


def added_lines(before: str, after: str) -> set[int]:
    """The numbers of the lines in `after` that are new, rather than moved or indented."""
    return _added(before.split("\n"), after.split("\n"))


def lines_added_to_file(data: bytes, after: str) -> set[int]:
    """The same, where `after` replaces a whole file that holds `data`."""
    added = added_lines(decode(data, lenient=True), after)
    # A few Japanese words among much ASCII are too little to tell an encoding by.
    # A line that would be saved as the same bytes is unchanged, whatever was guessed.
    if added and not data.isascii():
        for encoding in LEGACY_ENCODINGS:
            lines = after.encode(encoding, errors="backslashreplace").split(b"\n")
            added &= _added(data.splitlines(), lines)
    return added


def _added(before: list[AnyStr], after: list[AnyStr]) -> set[int]:
    kept = Counter(line.strip() for line in before)
    added = set()
    for number, line in enumerate(after, 1):
        kept[line.strip()] -= 1
        if kept[line.strip()] < 0:
            added.add(number)
    return added
