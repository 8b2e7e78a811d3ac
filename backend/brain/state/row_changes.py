"""What one step changed in a project's per-user state, so that just that can be taken back."""

from collections import Counter
from typing import Any, NamedTuple

from brain.database import Database


class Table(NamedTuple):
    """One project's part of a table. `column` holds the project's folder."""

    database: Database
    name: str
    column: str
    project: str

    def rows(self) -> Counter[tuple[Any, ...]]:
        sql = f"SELECT * FROM {self.name} WHERE {self.column} = ? ORDER BY rowid"
        return Counter(self.database.query(sql, self.project))


class RowChanges(NamedTuple):
    table: Table
    added: list[tuple[Any, ...]]
    removed: list[tuple[Any, ...]]

    @classmethod
    def since(cls, table: Table, before: Counter[tuple[Any, ...]]) -> "RowChanges":
        now = table.rows()
        return cls(table, list((now - before).elements()), list((before - now).elements()))

    def revert(self) -> None:
        """A row that has changed again since then stays as it is."""
        database, name = self.table.database, self.table.name
        columns = [row[0] for row in database.query("SELECT name FROM pragma_table_info(?)", name)]
        is_same = " AND ".join(f'"{column}" IS ?' for column in columns)
        one_row = f"SELECT rowid FROM {name} WHERE {is_same} LIMIT 1"
        values = ", ".join("?" * len(columns))
        with database.transaction():
            database.execute_many(f"DELETE FROM {name} WHERE rowid IN ({one_row})", self.added)
            database.execute_many(f"INSERT OR IGNORE INTO {name} VALUES ({values})", self.removed)
