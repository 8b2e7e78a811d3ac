"""Commits to a project's own repository that had to wait."""

import json
import time
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from brain.database import Database


class DeferredCommit(NamedTuple):
    id: int
    message: str
    paths: list[Path]
    not_before: float


class DeferredCommits:
    def __init__(self, database: Database, store: Path) -> None:
        self._database = database
        self._store = str(store)

    def add(self, message: str, paths: Iterable[Path]) -> None:
        sql = "INSERT INTO deferred_commits (store, message, paths) VALUES (?, ?, ?)"
        self._database.execute(sql, self._store, message, json.dumps(list(map(str, paths))))

    def waiting(self) -> list[DeferredCommit]:
        """Oldest first."""
        sql = "SELECT id, message, paths, not_before FROM deferred_commits WHERE store = ?"
        return [
            DeferredCommit(number, message, list(map(Path, json.loads(paths))), not_before)
            for number, message, paths, not_before in sorted(self._database.query(sql, self._store))
        ]

    def postpone(self, commit: DeferredCommit, seconds: float) -> None:
        sql = "UPDATE deferred_commits SET not_before = ? WHERE id = ?"
        self._database.execute(sql, time.time() + seconds, commit.id)

    def remove(self, commit: DeferredCommit) -> None:
        self._database.execute("DELETE FROM deferred_commits WHERE id = ?", commit.id)
