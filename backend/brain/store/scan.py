"""Finding the note files of a store, and telling cheaply whether one has changed."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from brain.memory.model import Status

NOTE_SUFFIXES = (".md", ".markdown")


class Area(NamedTuple):
    """A folder whose notes all have one status.

    If it is a `copy_of` another, only the later version of a note that is in both is served.
    """

    folder: Path
    status: Status
    personal: bool = False
    copy_of: Path | None = None


def scan(folder: Path) -> Iterator[tuple[str, int]]:
    """The path and signature of each note below `folder`. Symbolic links are never entered."""
    pending = [] if is_linked(folder) else [str(folder)]
    while pending:
        with suppress(OSError), os.scandir(pending.pop()) as entries:
            for entry in entries:
                if entry.name[0] == "." or not (entry.name.isascii() or is_text(entry.name)):
                    continue
                if entry.is_dir(follow_symlinks=False):
                    pending.append(entry.path)
                elif entry.name.lower().endswith(NOTE_SUFFIXES):
                    try:
                        yield entry.path, _signature(entry.stat(follow_symlinks=False))
                    except FileNotFoundError:
                        continue


def misnamed(folder: Path) -> Iterator[Path]:
    """What `scan` passes over because its name is not UTF-8."""
    if is_linked(folder):
        return
    for parent, folders, files in os.walk(folder):
        yield from (Path(parent, name) for name in (*folders, *files) if not is_text(name))


def is_linked(folder: Path) -> bool:
    """Whether an area, or a folder between it and its store's parent, is a symbolic link."""
    depth = 2 if folder.parent.name == "inbox" else 1
    return any(map(os.path.islink, (folder, *folder.parents[:depth])))


def signature_of(path: str) -> int | None:
    try:
        return _signature(os.lstat(path))
    except (OSError, ValueError):
        return None


def _signature(stat: os.stat_result) -> int:
    # The change time catches an edit that kept the size and restored the modification time.
    return hash((stat.st_mtime_ns, stat.st_ctime_ns, stat.st_size))


def is_text(name: str) -> bool:
    """False for a name that is not UTF-8, whose stray bytes Python reads as lone surrogates."""
    return not any("\ud800" <= character <= "\udfff" for character in name)
