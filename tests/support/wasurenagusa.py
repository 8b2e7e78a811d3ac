"""Writing stores as wasurenagusa does: entries appended with nothing escaped, or rows in SQLite."""

import json
import sqlite3

AT = "2026-01-20T08:30:15.250+09:00"
_TITLES = {"config.md": "Config Memory", "dont.md": "Don't Memory"}


def entry(id, title, content, **fields):
    lines = {"id": id, "timestamp": AT, "category": "ignored", **fields, "content": content}
    listed = "".join(f"- **{key}**: {value}\n" for key, value in lines.items())
    return f"## {title}\n\n{listed}\n---\n\n"


def write(folder, name, *entries):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    preamble = f"# {_TITLES.get(name, 'Memory')}\n\nこのファイルの説明。\n\n---\n\n"
    path.write_text(preamble + "".join(entries), encoding="utf-8")
    return folder


def open_database(folder, *rows):
    """An open connection, whose rows are still only in the write-ahead log."""
    folder.mkdir(exist_ok=True)
    connection = sqlite3.connect(folder / "memory.db", isolation_level=None)
    connection.execute("PRAGMA journal_mode = WAL")
    connection.execute(
        "CREATE TABLE memories (id, timestamp, category, title, content, tags, project, scope, "
        "intensity, positive_action, why_core, state DEFAULT 'active', deleted_at)"
    )
    for row in rows:
        row = {"timestamp": AT, "category": "dont", "title": "A title", **row}
        row["tags"] = json.dumps(row.get("tags", []))
        sql = f"INSERT INTO memories ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
        connection.execute(sql, list(row.values()))
    return connection


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}
