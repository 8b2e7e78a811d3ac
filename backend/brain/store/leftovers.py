"""Clearing up after a process that was killed in the middle of a change. Hold the store's lock."""

import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import psutil

from brain.files import DRAFT_PATTERN

_PATIENCE_SECONDS = 10.0
# A file's time comes from a coarse clock: on FAT it moves in steps of two seconds.
_CLOCK_SECONDS = 2
# These may run for long, and lock neither the index nor a branch.
_HARMLESS = {"blame", "cat-file", "diff", "fsmonitor--daemon", "log", "ls-remote", "push", "show"}
_GIT_LITTER = ("*.lock", "refs/heads/**/*.lock", "objects/*.lock", "objects/*/tmp_obj_*")


def remove_drafts(root: Path) -> None:
    _remove(root.rglob(DRAFT_PATTERN))


def remove_git_locks(top: Path, git_dirs: Iterable[Path], since: float) -> None:
    """Remove the locks taken `since` the change began, unless a git may still be using them.

    Git outlives a caller that is killed alone, and the user may be running one too.
    """
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while is_git_working_in(top):
        if time.monotonic() > deadline:
            return
        time.sleep(0.05)
    litter = (path for folder in git_dirs for sort in _GIT_LITTER for path in folder.glob(sort))
    _remove(litter, since - _CLOCK_SECONDS)


def is_git_working_in(top: Path, command: str = "") -> bool:
    """Whether a git may be changing this checkout, by the given `command` or by any."""
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            if process.name() in ("git", "git.exe") and top.samefile(process.cwd() or "/"):
                words = process.cmdline()
                if command in words if command else _HARMLESS.isdisjoint(words):
                    return True
    return False


def _remove(paths: Iterable[Path], since: float = 0) -> None:
    for path in paths:
        with suppress(OSError):
            if path.lstat().st_mtime >= since:
                path.unlink()
