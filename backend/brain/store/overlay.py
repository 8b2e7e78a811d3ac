"""Catalog rows that differ from their files, because the file's own source has changed.

An imported memory follows its rule file here, in the cache of one worktree, so that no file has to
be rewritten at each checkout. Hooks import this module.
"""

import json
import os
from collections.abc import Iterable
from typing import NamedTuple

from brain.memory.model import Memory
from brain.store.catalog import Catalog, decode_memory, encode_memory

# They live in the catalog's database, to change in one transaction with it and to go when it goes.
_TABLES = (
    "CREATE TABLE IF NOT EXISTS overlaid (path TEXT PRIMARY KEY, revision INTEGER, stored TEXT)",
    "CREATE TABLE IF NOT EXISTS overlay_state (state TEXT)",
)


class OverlayState(NamedTuple):
    """What the overlay was made from, and what it left undone.

    `outdated` has the paths of memories that could not follow, and that hooks must not tell.
    `needs_saving` says that some section has no file in the store yet.
    """

    revision: int
    signatures: dict[str, int | None]
    outdated: list[str]
    needs_saving: bool


class Overlay:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._database = catalog.database

    def current_state(self) -> OverlayState | None:
        """None if a source or an imported memory has changed since the overlay was made."""
        state = OverlayState(0, {}, [], needs_saving=False)
        if not self._database.value("SELECT 1 FROM sqlite_master WHERE name = 'overlay_state'"):
            has_imports = self._database.value(
                "SELECT 1 FROM lookups WHERE sort = 'origin' LIMIT 1"
            )
            return None if has_imports else state
        if not (saved := self._database.value("SELECT state FROM overlay_state")):
            return None
        state = OverlayState(*json.loads(saved))
        has_changed = self._database.value(
            "SELECT 1 FROM files WHERE revision > ? AND (signature IS NULL OR EXISTS "
            "(SELECT 1 FROM lookups WHERE lookups.path = files.path AND sort = 'origin')) LIMIT 1",
            state.revision,
        )
        return None if has_changed or signatures(state.signatures) != state.signatures else state

    def stored(self) -> list[Memory]:
        """Every imported memory, as its file has it."""
        with self._database.transaction():
            served = {memory.path: memory for memory in self._catalog.having("origin")}
            return list((served | self._overlaid()).values())

    def replace(self, memories: dict[str, Memory | None], state: OverlayState | None) -> None:
        """Serve these in place of the files at their paths, or nothing for None. Undo the rest."""
        with self._database.transaction():
            stored = self._overlaid()
            self._database.execute("DELETE FROM overlaid")
            for path, memory in (stored | memories).items():
                served = self._catalog.at(path)
                if not (original := stored.get(path, served)):
                    continue
                if memory != served:
                    self._serve(path, memory, original.status if memory is None else memory.status)
                if memory != original:
                    sql = "INSERT INTO overlaid SELECT path, revision, ? FROM files WHERE path = ?"
                    self._database.execute(sql, encode_memory(original), path)
            self._database.execute("DELETE FROM overlay_state")
            if state:
                state = state._replace(revision=self._catalog.revision().number)
                self._database.execute("INSERT INTO overlay_state VALUES (?)", json.dumps(state))

    def hidden(self, name_key: str) -> Memory | None:
        """The memory of that name which is served as nothing."""
        sql = "SELECT path FROM files WHERE name_key = ? AND memory IS NULL"
        path = self._database.value(sql, name_key)
        return self._overlaid().get(path) if path else None

    def _overlaid(self) -> dict[str, Memory]:
        """A row with a later revision has been read from its file again, and is not overlaid."""
        for table in _TABLES:
            self._database.execute(table)
        sql = "SELECT path, stored FROM overlaid JOIN files USING (path, revision)"
        return {path: decode_memory(stored) for path, stored in self._database.query(sql)}

    def _serve(self, path: str, memory: Memory | None, status: str) -> None:
        from brain.store.cataloguer import lookups_of  # It imports the parser, which is slow.

        self._database.execute(
            "UPDATE files SET revision = ?, status = ?, kind = ?, memory = ? WHERE path = ?",
            *(self._catalog.revision().number + 1, status),
            *(memory and memory.kind, memory and encode_memory(memory), path),
        )
        self._database.execute("DELETE FROM lookups WHERE path = ?", path)
        rows = ((sort, value, path) for sort, value in (lookups_of(memory) if memory else ()))
        self._database.execute_many("REPLACE INTO lookups VALUES (?, ?, ?)", rows)


def signatures(paths: Iterable[str]) -> dict[str, int | None]:
    """For each file or folder, a number that changes when it does. Links are followed."""
    found: dict[str, int | None] = {}
    for path in paths:
        try:
            stat = os.stat(path)
            found[path] = hash((stat.st_mtime_ns, stat.st_ctime_ns, stat.st_size, stat.st_ino))
        except (OSError, ValueError):
            found[path] = None
    return found
