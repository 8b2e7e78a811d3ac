"""Hearing of changed files from the system, for stores too large to scan on every call."""

import os
import time
from pathlib import Path

# The layer below `watchfiles.watch`, which can be asked without a thread that polls.
from watchfiles._rust_notify import RustNotify

from brain.store.scan import NOTE_SUFFIXES

# Network disks drop events, and so does a full kernel queue.
_RESCAN_SECONDS = 60


class ChangeFeed:
    def __init__(self, folders: list[Path]) -> None:
        self._folders = folders
        self._watched: list[tuple[str, int]] = []
        self._notify: RustNotify | None = None
        self._scanned_at = 0.0

    def take(self) -> list[str] | None:
        """The notes touched since the last call, or None when everything must be scanned."""
        present = [(str(path), path.stat().st_ino) for path in self._folders if path.is_dir()]
        if present != self._watched:
            self._watch(present)
        elif self._notify and time.monotonic() - self._scanned_at < _RESCAN_SECONDS:
            try:
                events = self._notify.watch(1, 1, 1, None)
            except (OSError, RuntimeError):
                self._watched = []
                return None
            paths = set() if isinstance(events, str) else {path for _, path in events}
            visible = [path for path in paths if not os.path.basename(path).startswith(".")]
            if all(self._is_plain_note(path) for path in visible):
                return visible
        self._scanned_at = time.monotonic()
        return None

    def close(self) -> None:
        if self._notify:
            self._notify.close()
        self._notify = None

    def _is_plain_note(self, path: str) -> bool:
        """Anything in a subfolder is left to the scan, which knows what to pass over."""
        return path.endswith(NOTE_SUFFIXES) and Path(path).parent in self._folders

    def _watch(self, present: list[tuple[str, int]]) -> None:
        self.close()
        self._watched = present
        try:
            self._notify = RustNotify([path for path, _ in present], False, False, 0, True, True)
        except (OSError, RuntimeError):
            self._notify = None
