"""Writing files so that a crash or a full disk leaves the old content whole."""

import os
import stat
import time
from contextlib import suppress
from pathlib import Path

from brain.errors import StoreError


def write_atomically(path: Path, data: bytes, *, flush: bool = True) -> None:
    draft = path.with_name(f".{os.urandom(6).hex()}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("xb") as file:
            file.write(data)
            if flush:
                file.flush()
                os.fsync(file.fileno())
        with suppress(FileNotFoundError):
            draft.chmod(stat.S_IMODE(path.stat().st_mode))
        _replace(draft, path)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise StoreError(f"cannot write {path}: {error.strerror}") from error


def move(source: Path, target: Path) -> None:
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        _replace(source, target)
    except OSError as error:
        raise StoreError(f"cannot move {source} to {target}: {error.strerror}") from error


def _replace(source: Path, target: Path) -> None:
    # Windows refuses while a reader or a virus scanner has the file open, which soon passes.
    for pause in (0.02, 0.1, 0.5) if os.name == "nt" else ():
        try:
            source.replace(target)
            return
        except PermissionError:
            time.sleep(pause)
    source.replace(target)
