"""The Markdown files, whose writer escaped nothing: a body may hold headings, rules and fields."""

import re
from collections.abc import Iterator
from pathlib import Path

from brain.errors import InvalidInputError
from brain.importers.batch import digest
from brain.importers.wasurenagusa.entries import Entry, read_intensity
from brain.memory.encoding import decode
from brain.memory.markdown import tidy_content

_CATEGORIES = {"config": "config", "dont": "dont", "decisions": "decision", "snippets": "snippet"}
_ENTRY_START = re.compile(r"(?m)^(?=##(?: .*)?\n\n- \*\*id\*\*:.*\n- \*\*timestamp\*\*:)")
_FIELD = re.compile(r"- \*\*(\w+)\*\*: ?(.*)\n?")
_RULE = re.compile(r"(?m)^---[ \t]*$")
_PREAMBLE = re.compile(r"\A\s*# .*\n+(?:[^#\n].*\n+)??---[ \t]*$", re.MULTILINE)


def category_files(folder: Path) -> dict[Path, str]:
    """Each file with the category of its entries, whatever they say themselves.

    An archive holds what overflowed a size limit, which nobody chose to forget.
    """
    files = {
        folder / f"{stem}{suffix}.md": category
        for suffix in ("", "-archive")
        for stem, category in _CATEGORIES.items()
    }
    files |= dict.fromkeys(sorted((folder / "logs").glob("????-??-??.md")), "log")
    return {path: category for path, category in files.items() if path.is_file()}


def is_category_file(path: Path) -> bool:
    """Whether wasurenagusa wrote it, and it is not just a note called `config.md`."""
    try:
        text = _read(path)
    except InvalidInputError:
        return False
    return bool(re.match(r"# (Config|Don't) Memory\n", text) or _ENTRY_START.search(text))


def read_entries(path: Path, category: str) -> Iterator[Entry]:
    """The entries, and what was typed between them. Raises InvalidInputError."""
    opening, *blocks = _ENTRY_START.split(_read(path))
    yield from _typed_by_hand(_PREAMBLE.sub("", opening), category)
    for block in blocks:
        rules = list(_RULE.finditer(block))
        start, end = rules[-1].span() if rules else (len(block), len(block))
        yield _entry(block[:start], category)
        yield from _typed_by_hand(block[end:], category)


def _entry(text: str, category: str) -> Entry:
    heading, _, rest = text.partition("\n\n")
    fields: dict[str, str] = {}
    position = 0
    while field := _FIELD.match(rest, position):
        if field[1] == "content":
            position = field.start(2)
            break
        fields[field[1]], position = field[2].strip(), field.end()
    return Entry(
        id=fields["id"] or digest(text),
        category=category,
        title=heading[3:].strip(),
        content=tidy_content(rest[position:]),
        timestamp=fields["timestamp"],
        tags=tuple(filter(None, map(str.strip, fields.get("tags", "").split(",")))),
        project=fields.get("project", ""),
        scope=fields.get("scope", ""),
        intensity=read_intensity(fields.get("intensity"), fields.get("importance")),
        details=fields,
    )


def _typed_by_hand(text: str, category: str) -> Iterator[Entry]:
    text = text.strip().removesuffix("---").strip()
    if any(line.strip() and not line.startswith("# ") for line in text.splitlines()):
        yield Entry(f"{category}-{digest(text)[:8]}", category, title="", content=text)


def _read(path: Path) -> str:
    if path.is_symlink() or path.parent.is_symlink():
        raise InvalidInputError("it is a symbolic link, and is not read")
    try:
        return decode(path.read_bytes())
    except OSError as error:
        raise InvalidInputError(f"it cannot be read: {error.strerror}") from error
