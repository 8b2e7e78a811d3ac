"""Finding the note files of a store, and telling cheaply whether one has changed."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from brain.memory.model import Status

NOTE_SUFFIXES = (".md", ".markdown")


class Area(NamedTuple):
    """A folder whose notes all have one status."""

    folder: Path
    status: Status
    personal: bool = False


def scan(folder: Path) -> Iterator[tuple[str, int]]:
    """The path and signature of each note below `folder`. Symbolic links are never entered."""
    pending = [] if folder.is_symlink() or folder.parent.is_symlink() else [str(folder)]
    while pending:
        with suppress(OSError), os.scandir(pending.pop()) as entries:
            for entry in entries:
                if entry.name[0] == "." or not (entry.name.isascii() or _is_text(entry.name)):
                    continue
                if entry.is_dir(follow_symlinks=False):
                    pending.append(entry.path)
                elif entry.name.lower().endswith(NOTE_SUFFIXES):
                    try:
                        yield entry.path, _signature(entry.stat(follow_symlinks=False))
                    except FileNotFoundError:
                        continue


def signature_of(path: str) -> int | None:
    try:
        return _signature(os.lstat(path))
    except OSError:
        return None


def _signature(stat: os.stat_result) -> int:
    # The change time catches an edit that kept the size and restored the modification time.
    return hash((stat.st_mtime_ns, stat.st_ctime_ns, stat.st_size))


def _is_text(name: str) -> bool:
    return not any("\ud800" <= character <= "\udfff" for character in name)
