"""Which notes have changed, so that a server need not scan the store on every call."""

import os
import time
from contextlib import suppress
from pathlib import Path

from brain.store.scan import NOTE_SUFFIXES, is_linked, is_text
from brain.store.watching.inotify import Inotify

# Up to this many files, a scan costs about as much as asking a watcher that can lag.
_SCAN_LIMIT = 600
# Network disks drop events, and a write through a hard link makes none.
_RESCAN_SECONDS = 60


class ChangeFeed:
    def __init__(self, folders: list[Path]) -> None:
        self._folders = folders
        self._watched: dict[str, int] | None = None
        self._was_large = False
        self._watcher: Inotify | _PortableWatcher | None = None
        self._scanned_at = 0.0

    def take(self, file_count: int) -> list[str] | None:
        """The notes touched since the last call, or None when everything must be scanned."""
        present = self._present()
        is_large = file_count > _SCAN_LIMIT
        if present != self._watched or (not self._watcher and is_large and not self._was_large):
            self._watch(present, is_large)
        elif self._watcher and time.monotonic() - self._scanned_at < _RESCAN_SECONDS:
            try:
                paths = self._watcher.take()
            except (OSError, RuntimeError):
                self._watch(present, is_large)
            else:
                visible = [path for path in paths if not os.path.basename(path).startswith(".")]
                if all(self._is_plain_note(path) for path in visible):
                    return visible
        self._scanned_at = time.monotonic()
        return None

    def close(self) -> None:
        """The next `take` starts again, with a scan."""
        if self._watcher:
            self._watcher.close()
        self._watcher = self._watched = None

    def _present(self) -> dict[str, int]:
        """The inode of each folder that a scan would enter."""
        present = {}
        for folder in self._folders:
            with suppress(OSError):
                if folder.is_dir() and not is_linked(folder):
                    present[str(folder)] = folder.stat().st_ino
        return present

    def _is_plain_note(self, path: str) -> bool:
        """Anything in a subfolder is left to the scan, which knows what to pass over."""
        is_note = path.endswith(NOTE_SUFFIXES) and is_text(path)
        return is_note and os.path.dirname(path) in (self._watched or ())

    def _watch(self, present: dict[str, int], is_large: bool) -> None:
        self.close()
        try:
            self._watcher = Inotify(list(present))
        except OSError:
            with suppress(OSError, RuntimeError):
                self._watcher = _PortableWatcher(list(present)) if is_large else None
        self._watched, self._was_large = present, is_large


class _PortableWatcher:
    """For a large store where inotify is no use. It can lag behind a write by a moment."""

    def __init__(self, folders: list[str]) -> None:
        from watchfiles import watch

        self._batches = watch(
            *folders,
            watch_filter=None,
            debounce=1,
            step=1,
            rust_timeout=1,
            yield_on_timeout=True,
            force_polling=False,
            ignore_permission_denied=True,
        )
        self.take()  # Watching starts with the first batch.

    def take(self) -> set[str]:
        return {path for _, path in next(self._batches)}

    def close(self) -> None:
        self._batches.close()
