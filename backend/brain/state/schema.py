"""The tables of per-user state. Released entries never change; append a migration instead."""

from brain.database import Database
from brain.state.paths import data_folder

_STATE = (
    """
    CREATE TABLE settings (project TEXT, key TEXT, value TEXT, PRIMARY KEY (project, key));
    CREATE TABLE jobs (
        id INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT, folder TEXT, argument TEXT,
        not_before REAL, attempts INTEGER DEFAULT 0, error TEXT DEFAULT '',
        UNIQUE (kind, folder, argument)
    )
    """,
)


def state_database() -> Database:
    return Database(data_folder() / "state.db", _STATE, durable=True)
