"""MCP Brain's stores. Their notes are ours already; their pickled index is never opened."""

from collections.abc import Iterator
from pathlib import Path

from brain.importers.notes import read_note_file, read_notes
from brain.memory.model import GLOBAL, Problem
from brain.service import Draft
from brain.store.notes import FOLDER_NOTES
from brain.store.scan import scan

_NOTES = "knowledge"
_OUR_FOLDERS = (_NOTES, "inbox", "archive")


def is_store(folder: Path) -> bool:
    """Whether it has the index's checksum, or nothing but a store's notes and a README."""
    notes = [Path(path).relative_to(folder) for path, _ in scan(folder)]
    others = [p for p in notes if p.parts[0] != _NOTES and p.stem not in FOLDER_NOTES]
    is_plain = (folder / _NOTES).is_dir() and all(path.stem == "README" for path in others)
    return is_plain or (folder / ".index_hash").is_file()


def read_store(folder: Path, origin: str) -> Iterator[Draft | Problem]:
    if (folder / _NOTES).is_dir():
        yield from read_notes(folder / _NOTES, f"{origin}/{_NOTES}")
    yield from read_early_notes(folder, origin)


def read_early_notes(folder: Path, origin: str) -> Iterator[Draft | Problem]:
    """`NAME/KNOWLEDGE.md` or `NAME/SKILL.md`: at the top, in `global/`, or in a project's path."""
    for path in sorted(Path(path) for path, _ in scan(folder)):
        parts = path.relative_to(folder).parts
        if path.stem in FOLDER_NOTES and len(parts) > 1 and parts[0] not in _OUR_FOLDERS:
            for item in read_note_file(path, folder, "/".join([origin, *parts])):
                if isinstance(item, Draft) and item.memory.project == GLOBAL and len(parts) > 2:
                    item = item._replace(memory=item.memory._replace(project=parts[-3]))
                yield item
