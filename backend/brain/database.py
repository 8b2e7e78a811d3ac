"""SQLite files that many processes share, and that recover from damage."""

import _thread
import os
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from brain.errors import StoreError

IN_MEMORY = Path(":memory:")

_DAMAGE_CODES = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class DamagedDatabaseError(StoreError):
    """The file was damaged and has been set aside. The next use starts an empty one."""


class Database:
    """One lazily opened connection, safe to share between threads.

    `migrations` are SQL scripts. A file records how many of them it has had, so entries are
    only ever appended. A file that has had more is a newer Brain's, and is only read.
    """

    def __init__(self, path: Path, migrations: Sequence[str], *, durable: bool) -> None:
        self.path = path
        self.timeout_seconds = 30.0
        self._migrations = migrations
        self._durable = durable
        self._connection: sqlite3.Connection | None = None
        self._inode = 0
        self._mutex = _thread.RLock()  # As `threading.RLock`, which hooks need not load.

    def query(self, sql: str, *parameters: Any) -> list[Any]:
        with self._connected() as connection:
            return connection.execute(sql, parameters).fetchall()

    def value(self, sql: str, *parameters: Any) -> Any:
        rows = self.query(sql, *parameters)
        return rows[0][0] if rows else None

    def execute(self, sql: str, *parameters: Any) -> int:
        """Run one statement, and return how many rows it changed."""
        with self._connected() as connection:
            if not connection.in_transaction:
                self._check_not_newer(connection)
            return connection.execute(sql, parameters).rowcount

    def execute_many(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        with self.transaction(), self._connected() as connection:
            connection.executemany(sql, rows)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._connected() as connection:
            if connection.in_transaction:
                yield
                return
            connection.execute("BEGIN IMMEDIATE")
            with connection:
                self._check_not_newer(connection)
                yield

    def data_version(self) -> int:
        """Changes with another connection's commit, which a file's time and size may not."""
        return int(self.value("PRAGMA data_version"))

    def reopen_if_replaced(self) -> None:
        """Let go of a file that was deleted, emptied or replaced under this process."""
        with self._mutex:
            if self._connection is None or self.path == IN_MEMORY:
                return
            try:
                stat = self.path.stat()
            except OSError:
                self.close()
            else:
                if stat.st_ino != self._inode or not stat.st_size:
                    self.close()

    def close(self) -> None:
        with self._mutex:
            if self._connection:
                self._connection.close()
            self._connection = None

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        with self._mutex:
            try:
                yield self._connection or self._connect()
            except sqlite3.DatabaseError as error:
                code = getattr(error, "sqlite_errorcode", 0) & 0xFF
                if code in _DAMAGE_CODES:
                    self._set_aside()
                    raise DamagedDatabaseError(f"{self.path} was damaged; try again") from error
                if isinstance(error, sqlite3.OperationalError):
                    if self._connection and not self._connection.in_transaction:
                        self.reopen_if_replaced()
                    raise StoreError(f"cannot use {self.path}: {error}") from error
                raise

    def _connect(self) -> sqlite3.Connection:
        try:
            return self._open()
        except sqlite3.DatabaseError as error:
            self.close()
            if error.sqlite_errorcode & 0xFF not in _DAMAGE_CODES:
                raise
            self._set_aside()
            return self._open()

    def _open(self) -> sqlite3.Connection:
        if self.path == IN_MEMORY:
            return self._prepare()
        try:
            if not self.path.exists():
                self.path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
                os.close(os.open(self.path, os.O_CREAT | os.O_WRONLY, 0o600))
            self._inode = self.path.stat().st_ino
        except OSError as error:
            raise StoreError(f"cannot create {self.path}: {error.strerror}") from error
        return self._prepare()

    def _prepare(self) -> sqlite3.Connection:
        self._connection = connection = sqlite3.connect(
            self.path, timeout=self.timeout_seconds, isolation_level=None, check_same_thread=False
        )
        connection.execute(f"PRAGMA synchronous = {'NORMAL' if self._durable else 'OFF'}")
        if self._applied(connection) < len(self._migrations):
            connection.execute("BEGIN IMMEDIATE")
            with connection:
                # Another process may have migrated while we waited for the lock.
                for script in self._migrations[self._applied(connection) :]:
                    for statement in script.split(";"):
                        connection.execute(statement)
                    connection.execute(f"PRAGMA user_version = {len(self._migrations)}")
        return connection

    def _applied(self, connection: sqlite3.Connection) -> int:
        return int(connection.execute("PRAGMA user_version").fetchone()[0])

    def _check_not_newer(self, connection: sqlite3.Connection) -> None:
        if self._applied(connection) > len(self._migrations):
            raise StoreError(
                f"{self.path} was written by a newer Brain; upgrade Brain to change it"
            )

    def _set_aside(self) -> None:
        self.close()
        with suppress(OSError):
            if self.path.stat().st_ino != self._inode:
                return  # Another process was first, and this is already the new file.
            self.path.replace(self.path.with_suffix(".damaged"))
        with suppress(OSError):
            Path(f"{self.path}-journal").unlink()
