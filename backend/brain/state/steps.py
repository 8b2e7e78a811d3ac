"""What agents have edited and run in one worktree, for the guards that depend on the order."""

import time
from collections.abc import Iterable

from brain.database import Database

_KEPT = 400
_PROMPT = "prompt"


class Steps:
    """Every conversation in the worktree adds to one list. Only the newest steps are kept."""

    def __init__(self, database: Database, worktree: str) -> None:
        self._database = database
        self._worktree = worktree

    def record(self, session: str, call: str, steps: Iterable[tuple[str, str]]) -> None:
        """Note a tool call's steps, each a kind and a text, in place of what was noted for it."""
        with self._database.transaction():
            mine = (self._worktree, session, call)
            where = "WHERE worktree = ? AND session = ? AND call = ?"
            # Once the call has run, a file that it made looks as if it had always been there.
            sql = f"SELECT text FROM steps {where} AND kind = 'create'"
            created = {text for (text,) in self._database.query(sql, *mine)}
            self._database.execute(f"DELETE FROM steps {where}", *mine)
            rows = (("create" if k == "edit" and text in created else k, text) for k, text in steps)
            sql = "INSERT INTO steps VALUES (?, ?, ?, ?, ?, ?)"
            self._database.execute_many(sql, [(*mine, *row, time.time()) for row in rows])
            self._database.execute(
                "DELETE FROM steps WHERE rowid IN (SELECT rowid FROM steps WHERE worktree = ? "
                "ORDER BY rowid DESC LIMIT -1 OFFSET ?)",
                *(self._worktree, _KEPT),
            )

    def start_turn(self, session: str) -> None:
        self.record(session, _PROMPT, [(_PROMPT, "")])

    def read(self, session: str) -> list[tuple[str, str, bool]]:
        """Each step's kind and text, and whether it belongs to this session's present turn."""
        began = self.turn_began(session)
        sql = "SELECT kind, text, session, at FROM steps WHERE worktree = ? ORDER BY rowid"
        return [
            (kind, text, whose == session and at >= began)
            for kind, text, whose, at in self._database.query(sql, self._worktree)
            if kind != _PROMPT
        ]

    def turn_began(self, session: str) -> float:
        return self._last_time(session, _PROMPT)

    def last_edit(self, session: str) -> float:
        return max(self._last_time(session, "edit"), self._last_time(session, "create"))

    def _last_time(self, session: str, kind: str) -> float:
        """0 if the session has had no such step."""
        sql = "SELECT max(at) FROM steps WHERE worktree = ? AND session = ? AND kind = ?"
        return float(self._database.value(sql, self._worktree, session, kind) or 0)
