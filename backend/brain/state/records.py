"""Small facts that Brain notes for itself, such as wiring receipts and finished imports."""

from contextlib import AbstractContextManager

from brain.database import Database


class Records:
    """Text by key. `scope` is a project's folder, `sync:` and a store's, or empty for the user."""

    def __init__(self, database: Database, scope: str = "") -> None:
        self._database = database
        self._scope = scope
        self.has_changed = False  # Whether a value was stored through this object.

    def transaction(self) -> AbstractContextManager[None]:
        """For changing a value that another process may be changing too."""
        return self._database.transaction()

    def get(self, key: str) -> str | None:
        sql = "SELECT value FROM records WHERE scope = ? AND key = ?"
        value: str | None = self._database.value(sql, self._scope, key)
        return value

    def set(self, key: str, value: str | None) -> None:
        """Store a value, or remove it with None."""
        if value is None:
            sql = "DELETE FROM records WHERE scope = ? AND key = ?"
            self._database.execute(sql, self._scope, key)
        else:
            self._database.execute("REPLACE INTO records VALUES (?, ?, ?)", self._scope, key, value)
            self.has_changed = True
