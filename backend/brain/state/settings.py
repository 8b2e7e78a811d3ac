"""Per-user settings. They never live in a store, because a store may be somebody else's."""

from brain.database import Database

_EVERY_PROJECT = ""


class Settings:
    """The settings as one project sees them: its own value, or else the user's."""

    def __init__(self, database: Database, project: str) -> None:
        self._database = database
        self._project = project

    def get(self, key: str) -> str | None:
        value: str | None = self._database.value(
            "SELECT value FROM settings WHERE key = ? AND project IN (?, ?) ORDER BY project DESC",
            *(key, self._project, _EVERY_PROJECT),
        )
        return value

    def set(self, key: str, value: str | None, *, everywhere: bool = False) -> None:
        """Store a value, or remove it with None."""
        project = _EVERY_PROJECT if everywhere else self._project
        if value is None:
            sql = "DELETE FROM settings WHERE project = ? AND key = ?"
            self._database.execute(sql, project, key)
        else:
            self._database.execute("REPLACE INTO settings VALUES (?, ?, ?)", project, key, value)
