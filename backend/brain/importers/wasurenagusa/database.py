"""`memory.db`, where recent versions keep their entries."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from brain.errors import InvalidInputError
from brain.importers.wasurenagusa.entries import Entry, read_intensity
from brain.memory.model import parse_tags
from brain.store.scan import signature_of

DATABASE_NAME = "memory.db"

_LIST_COLUMNS = ("tags", "knowledge_gap", "predicted_factors", "actual_factors")
_COPY_ATTEMPTS = 5


def read_database(path: Path) -> list[Entry]:
    """Every row, with those still in the write-ahead log. Raises InvalidInputError.

    SQLite writes beside a database that it opens even read-only, and as `immutable` it skips
    the log. So we read a copy.
    """
    try:
        with (
            TemporaryDirectory(prefix="brain-import-") as scratch,
            closing(sqlite3.connect(_copy(path, Path(scratch)))) as connection,
        ):
            connection.row_factory = sqlite3.Row
            connection.text_factory = lambda data: data.decode(errors="replace")
            sql = "SELECT 1 FROM sqlite_master WHERE type = 'table' AND name = 'memories'"
            if not connection.execute(sql).fetchone():
                return []
            # The columns differ from version to version.
            return [_entry(dict(row)) for row in connection.execute("SELECT * FROM memories")]
    except (OSError, sqlite3.Error) as error:
        raise InvalidInputError(f"it cannot be read: {error}") from error


def _copy(path: Path, folder: Path) -> Path:
    parts = [path.with_name(path.name + suffix) for suffix in ("", "-wal", "-journal")]
    if any(part.is_symlink() for part in parts):
        raise InvalidInputError("it is a symbolic link, and is not read")
    for _ in range(_COPY_ATTEMPTS):
        before = [signature_of(str(part)) for part in parts]
        for part in parts:
            (folder / part.name).unlink(missing_ok=True)
            if part.is_file():
                shutil.copyfile(part, folder / part.name)
        if before == [signature_of(str(part)) for part in parts]:
            return folder / path.name
    raise InvalidInputError("another program keeps writing to it; stop wasurenagusa first")


def _entry(row: dict[str, Any]) -> Entry:
    row |= {column: _as_list(row.get(column)) for column in _LIST_COLUMNS}
    text = {column: str(value) for column, value in row.items() if value is not None}
    return Entry(
        id=text.get("id", ""),
        category=text.get("category", "log"),
        title=text.get("title", ""),
        content=text.get("content", "").strip(),
        timestamp=text.get("timestamp", ""),
        tags=parse_tags(row["tags"]),
        project=text.get("project", ""),
        scope=text.get("scope", ""),
        intensity=read_intensity(row.get("intensity"), row.get("importance")),
        details=row,
        is_forgotten=bool(row.get("deleted_at")) or row.get("state") in ("archived", "deleted"),
    )


def _as_list(value: object) -> list[str]:
    text = str(value or "")
    try:
        items = json.loads(text)
    except (ValueError, RecursionError):
        items = None
    return list(map(str, items)) if isinstance(items, list) else list(filter(None, text.split(",")))
