"""The per-user task database. Released entries never change; append a migration instead."""

from brain.database import Database
from brain.state.paths import data_folder

_MIGRATIONS = (
    """
    CREATE TABLE tasks (id TEXT PRIMARY KEY, folder TEXT, status TEXT, task TEXT);
    CREATE TABLE projects (
        folder TEXT PRIMARY KEY, name TEXT, standards TEXT, is_allowed INTEGER,
        created_at TEXT, updated_at TEXT
    );
    CREATE TABLE spec_baselines (id INTEGER PRIMARY KEY AUTOINCREMENT, folder TEXT, baseline TEXT);
    CREATE TABLE spec_documents (
        folder TEXT, path TEXT, baseline INTEGER, checked_at REAL, rotated_at REAL,
        PRIMARY KEY (folder, path)
    );
    CREATE TABLE spec_updates (task TEXT PRIMARY KEY, baseline INTEGER);
    CREATE TABLE spec_notes (folder TEXT, path TEXT, at REAL, PRIMARY KEY (folder, path));
    CREATE TABLE revoked (folder TEXT PRIMARY KEY);
    CREATE TABLE taken_over (key TEXT PRIMARY KEY, value TEXT);
    CREATE TABLE approved_checks (folder TEXT, command TEXT, PRIMARY KEY (folder, command))
    """,
    "CREATE TABLE followed_moves AS SELECT 0 AS last",
)


def tasks_database() -> Database:
    return Database(data_folder() / "tasks.db", _MIGRATIONS, durable=True)
