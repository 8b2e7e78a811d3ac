"""Commits to a project's own repository that had to wait."""

import json
import time
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from brain.database import Database

_SECONDS_TO_COME_BACK = 90 * 86400


class DeferredCommit(NamedTuple):
    """`digests` has what the save left at each path, where an empty one means no file."""

    id: int
    message: str
    paths: list[Path]
    not_before: float
    digests: Mapping[Path, str] = {}
    reason: str = ""


class DeferredCommits:
    """A commit is shelved while git has taken its change away, as `git stash` does."""

    def __init__(self, database: Database, store: Path) -> None:
        self._database = database
        self._store = store

    def add(
        self, message: str, paths: Iterable[Path], digests: Mapping[Path, str] | None = None
    ) -> None:
        digests = digests or {}
        with self._database.transaction():
            # A commit takes the files as they are, so an earlier one will hold this change too.
            for earlier in self.waiting():
                if newer := {path: digests[path] for path in earlier.paths if path in digests}:
                    self.remove(earlier)
                    self._insert(earlier._replace(digests={**earlier.digests, **newer}))
            self._insert(DeferredCommit(0, message, list(paths), 0, digests))

    def waiting(self) -> list[DeferredCommit]:
        """Oldest first."""
        return self._select("shelved_at IS NULL")

    def shelved(self) -> list[DeferredCommit]:
        return self._select("shelved_at IS NOT NULL")

    def postpone(self, commit: DeferredCommit, seconds: float, reason: str = "") -> None:
        sql = "UPDATE deferred_commits SET not_before = ?, reason = ? WHERE id = ?"
        self._database.execute(sql, time.time() + seconds, reason, commit.id)

    def shelve(self, commit: DeferredCommit, paths: list[Path]) -> None:
        """Set some of its `paths` aside, to be committed if they come back."""
        with self._database.transaction():
            self._insert(commit._replace(id=0, paths=paths), shelved_at=time.time())
            sql = "DELETE FROM deferred_commits WHERE shelved_at < ?"
            self._database.execute(sql, time.time() - _SECONDS_TO_COME_BACK)

    def resume(self, commit: DeferredCommit) -> None:
        sql = "UPDATE deferred_commits SET shelved_at = NULL, not_before = 0 WHERE id = ?"
        self._database.execute(sql, commit.id)

    def remove(self, commit: DeferredCommit) -> None:
        self._database.execute("DELETE FROM deferred_commits WHERE id = ?", commit.id)

    def _insert(self, commit: DeferredCommit, shelved_at: float | None = None) -> None:
        paths = json.dumps(list(map(str, commit.paths)))
        digests = json.dumps({str(path): digest for path, digest in commit.digests.items()})
        self._database.execute(
            "INSERT INTO deferred_commits VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            *(commit.id or None, str(self._store), commit.message, paths, commit.not_before),
            *(digests, shelved_at, commit.reason),
        )

    def _select(self, condition: str) -> list[DeferredCommit]:
        rows = self._database.query(
            "SELECT id, message, paths, not_before, digests, reason FROM deferred_commits "
            f"WHERE store = ? AND {condition} ORDER BY id",
            str(self._store),
        )
        return [
            DeferredCommit(
                number,
                message,
                [self._in_store(path) for path in json.loads(paths)],
                not_before,
                {self._in_store(path): digest for path, digest in json.loads(digests).items()},
                reason,
            )
            for number, message, paths, not_before, digests, reason in rows
        ]

    def _in_store(self, recorded: str) -> Path:
        """The project may have moved since the path was recorded."""
        path = Path(recorded)
        if path.is_relative_to(self._store):
            return path
        old_store = next(folder for folder in path.parents if folder.name == self._store.name)
        return self._store / path.relative_to(old_store)
