"""What learning remembers for one user: how far it has read, and why it saved what it did."""

import time
from collections.abc import Iterable
from typing import NamedTuple

from brain.database import Database
from brain.state.records import Records


class Cursor(NamedTuple):
    """`checksum` tells whether the file is still the one that was read up to `position`."""

    position: int = 0
    checksum: int = 0
    context: str = "[]"


class Evidence(NamedTuple):
    """One occasion on which a lesson was heard. It is never written into the store."""

    name: str
    date: str
    host: str
    quote: str
    lesson: str = ""


class LearningState:
    def __init__(self, database: Database, project: str) -> None:
        self._database = database
        self._project = project

    def cursor(self, transcript: str) -> Cursor:
        sql = "SELECT position, checksum, context FROM cursors WHERE project = ? AND transcript = ?"
        rows = self._database.query(sql, self._project, transcript)
        return Cursor(*rows[0]) if rows else Cursor()

    def save_cursor(self, transcript: str, cursor: Cursor) -> None:
        sql = "REPLACE INTO cursors VALUES (?, ?, ?, ?, ?)"
        self._database.execute(sql, self._project, transcript, *cursor)

    def first_source(self, message_id: str, transcript: str) -> str:
        """The transcript in which this message first taught something: this one, if no other."""
        records, key = Records(self._database, self._project), f"taught {message_id}"
        if (first := records.get(key)) is None:
            records.set(key, transcript)
        return first or transcript

    def add_evidence(self, evidence: Evidence) -> None:
        sql = "INSERT INTO evidence VALUES (?, ?, ?, ?, ?, ?, 0)"
        self._database.execute(sql, self._project, *evidence)

    def evidence(self, name: str | None = None) -> list[Evidence]:
        """For one memory, or for all that did not simply expire. Oldest first."""
        condition, values = ("name = ?", [name]) if name else ("NOT expired", [])
        sql = (
            "SELECT name, date, host, quote, lesson FROM evidence "
            f"WHERE project = ? AND {condition} ORDER BY rowid"
        )
        rows = self._database.query(sql, self._project, *values)
        return [Evidence(*row) for row in rows]

    def descriptions(self) -> list[str]:
        """What each lesson was first described as. Format 1 wrote a lesson as a list."""
        sql = (
            "SELECT coalesce(json_extract(lesson, '$.description'), json_extract(lesson, '$[0]')) "
            "FROM evidence WHERE project = ? AND json_valid(lesson) ORDER BY rowid"
        )
        return [text for (text,) in self._database.query(sql, self._project) if text]

    def evidence_count(self) -> int:
        sql = "SELECT count(*) FROM evidence WHERE project = ?"
        return int(self._database.value(sql, self._project))

    def move_evidence(self, name: str, new_name: str) -> None:
        sql = "UPDATE evidence SET name = ? WHERE project = ? AND name = ?"
        self._database.execute(sql, new_name, self._project, name)

    def expire_evidence(self, name: str) -> None:
        """The memory went, but not because the user rejected it."""
        sql = "UPDATE evidence SET expired = 1 WHERE project = ? AND name = ?"
        self._database.execute(sql, self._project, name)

    def record_changed_files(self, paths: Iterable[str]) -> None:
        rows = [(self._project, path, time.time()) for path in paths]
        self._database.execute_many("REPLACE INTO changed_files VALUES (?, ?, ?)", rows)

    def changed_files(self) -> dict[str, float]:
        sql = "SELECT path, at FROM changed_files WHERE project = ?"
        return dict(self._database.query(sql, self._project))
