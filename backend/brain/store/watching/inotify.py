"""Linux's queue of file changes, read directly.

The kernel queues an event before the write that caused it returns. So unlike a watcher that
hears through a thread of its own, this one never lags, and asking it takes one system call.
"""

import ctypes
import os
import re
import struct
import sys
import weakref
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

_MODIFY, _ATTRIB, _MOVED_FROM, _MOVED_TO, _CREATE, _DELETE = 0x2, 0x4, 0x40, 0x80, 0x100, 0x200
_DELETE_SELF, _MOVE_SELF, _IS_FOLDER = 0x400, 0x800, 0x40000000
_CHANGES = (
    _MODIFY | _ATTRIB | _MOVED_FROM | _MOVED_TO | _CREATE | _DELETE | _DELETE_SELF | _MOVE_SELF
)
_EVENT = struct.Struct("iIII")
# Any other, such as a network disk or a folder shared with a host, can change unannounced.
_LOCAL_FILE_SYSTEMS = {"bcachefs", "btrfs", "ext4", "f2fs", "overlay", "tmpfs", "xfs", "zfs"}


class Inotify:
    """Watches `folders` and their visible subfolders. Raises OSError if it could miss a change."""

    _libc: ctypes.CDLL
    _queue: int
    close: Callable[[], object]

    def __init__(self, folders: list[str]) -> None:
        if sys.platform != "linux" or not all(map(_is_local, folders)):
            raise OSError("inotify does not see every change here")
        self._libc = ctypes.CDLL(None, use_errno=True)
        self._queue = _checked(self._libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC))
        self.close = weakref.finalize(self, os.close, self._queue)
        self._folders: dict[int, str] = {}
        for folder in folders:
            self._add(folder)

    def take(self) -> set[str]:
        """The files touched since the last call. Raises OSError once it has lost track."""
        paths = set()
        for watch, mask, name in self._events():
            # Without a name, it is about a watched folder itself, or says that the queue was full.
            if mask & _IS_FOLDER or not name:
                raise OSError("the folders have changed")
            paths.add(os.path.join(self._folders[watch], os.fsdecode(name)))
        return paths

    def _add(self, folder: str) -> None:
        # Watched before it is listed, so that no new subfolder slips through.
        watch = self._libc.inotify_add_watch(self._queue, os.fsencode(folder), _CHANGES)
        self._folders[_checked(watch)] = folder
        with os.scandir(folder) as entries:
            for entry in entries:
                if entry.name[0] != "." and entry.is_dir(follow_symlinks=False):
                    self._add(entry.path)

    def _events(self) -> Iterator[tuple[int, int, bytes]]:
        with suppress(BlockingIOError):
            while data := os.read(self._queue, 1 << 16):
                end = 0
                while end < len(data):
                    watch, mask, _, length = _EVENT.unpack_from(data, end)
                    end += _EVENT.size + length
                    yield watch, mask, data[end - length : end].rstrip(b"\0")


def _checked(result: int) -> int:
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def _is_local(folder: str) -> bool:
    kinds = {}
    for line in Path("/proc/self/mounts").read_bytes().splitlines():
        _, place, kind, *_ = line.split(b" ")
        place = re.sub(rb"\\([0-7]{3})", lambda octal: bytes([int(octal[1], 8)]), place)
        kinds[Path(os.fsdecode(place))] = kind.decode(errors="replace")
    real = Path(folder).resolve()
    nearest = next((place for place in (real, *real.parents) if place in kinds), real)
    return kinds.get(nearest) in _LOCAL_FILE_SYSTEMS
