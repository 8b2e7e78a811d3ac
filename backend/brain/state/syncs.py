"""How a store's syncs have gone for this user."""

import time
from pathlib import Path

from brain.database import Database
from brain.state.settings import Settings


class SyncRecord:
    def __init__(self, database: Database, store: Path) -> None:
        # Filed under the store, since several projects may share it.
        self._values = Settings(database, f"sync:{store}")

    @property
    def succeeded_at(self) -> float:
        """0 if it never has."""
        return float(self._values.get("sync_succeeded_at") or 0)

    @property
    def error(self) -> str:
        """Why the last sync failed, if it did."""
        return self._values.get("sync_error") or ""

    @property
    def failures(self) -> int:
        """How many syncs in a row have failed."""
        return int(self._values.get("sync_failures") or 0)

    def note_success(self) -> None:
        self._values.set("sync_succeeded_at", str(time.time()))
        self._values.set("sync_failures", None)
        self._values.set("sync_error", None)

    def note_failure(self, reason: str) -> None:
        self._values.set("sync_failures", str(self.failures + 1))
        self._values.set("sync_error", reason)

    def accept_programs(self, digest: str) -> None:
        self._values.set("sync_programs", digest)

    def accepts_programs(self, digest: str) -> bool:
        return self._values.get("sync_programs") == digest
