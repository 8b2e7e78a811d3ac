"""Hiding our files from the project's git without touching a tracked file."""

import re
from pathlib import Path

from brain.files import write_atomically
from brain.store.git.checkout import Checkout


def set_excluded(checkout: Checkout, path: Path, *, excluded: bool) -> bool:
    """Add `path` to `info/exclude` or take it out. Returns whether that changed anything."""
    base = checkout.top if path.is_relative_to(checkout.top) else checkout.main
    pattern = "/" + re.sub(r"([\[\]*?\\])", r"\\\1", path.relative_to(base).as_posix())
    entry = (f"{pattern}/" if path.is_dir() else pattern).encode()
    # A folder that `git clean` has removed is still listed as one.
    spellings = {entry} if excluded else {pattern.encode(), f"{pattern}/".encode()}
    file = checkout.common_dir / "info" / "exclude"
    lines = file.read_bytes().splitlines() if file.exists() else []
    is_listed = not spellings.isdisjoint(lines)
    if is_listed == excluded:
        return False
    lines = [*lines, entry] if excluded else [line for line in lines if line not in spellings]
    write_atomically(file, b"".join(line + b"\n" for line in lines))
    return True
