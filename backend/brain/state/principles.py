"""Rules condensed into principles. They derive from the rules, so they are not in the store."""

import json
from typing import NamedTuple

from brain.database import Database


class Principle(NamedTuple):
    """`sources` maps each rule's name to a checksum of its text. `text` is empty without an LLM."""

    theme: str
    text: str
    sources: dict[str, int]


class Principles:
    def __init__(self, database: Database, project: str) -> None:
        self._database = database
        self._project = project

    def load(self) -> list[Principle]:
        sql = "SELECT theme, text, sources FROM principles WHERE project = ? ORDER BY rowid"
        rows = self._database.query(sql, self._project)
        return [Principle(theme, text, json.loads(sources)) for theme, text, sources in rows]

    def save(self, principles: list[Principle]) -> None:
        with self._database.transaction():
            self._database.execute("DELETE FROM principles WHERE project = ?", self._project)
            self._database.execute_many(
                "INSERT INTO principles VALUES (?, ?, ?, ?)",
                [(self._project, p.theme, p.text, json.dumps(p.sources)) for p in principles],
            )
