"""Which store a folder belongs to. Reads git's files directly, since hooks cannot wait for git."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from brain.store.layout import Layout

STORE_FOLDER = ".brain"

_MAX_BYTES = 1_000_000


class Checkout(NamedTuple):
    """A git working tree. `main` differs from `top` in a linked worktree."""

    top: Path
    git_dir: Path
    common_dir: Path

    @property
    def main(self) -> Path:
        if self.git_dir == self.common_dir:
            return self.top
        if self.common_dir.name == ".git":
            return self.common_dir.parent
        # A submodule's repository lies elsewhere, and names its checkout. A bare one has none.
        named = _setting(self.common_dir, "core", "worktree")
        return (self.common_dir / named).resolve() if named else self.top


class Location(NamedTuple):
    """`workspace` is the project's folder in this worktree, `project` that in the main one."""

    workspace: Path
    project: Path
    store: Path
    checkout: Checkout | None

    @property
    def layout(self) -> Layout:
        in_worktree = self.store == self.workspace / STORE_FOLDER
        for_team = Layout(self.store, self.project / STORE_FOLDER if in_worktree else self.store)
        is_plain = for_team.local == self.store or not for_team.is_team
        return Layout(self.store, self.store) if is_plain else for_team

    @property
    def is_shared(self) -> bool:
        """Whether the store lies outside the project, where other projects may use it too."""
        return not (
            self.store.is_relative_to(self.project) or self.store.is_relative_to(self.workspace)
        )


def locate(start: Path) -> Location:
    """The nearest store at or above `start`, or else the place where one would be created."""
    start = start.resolve()
    if STORE_FOLDER in start.parts:
        start = Path(*start.parts[: start.parts.index(STORE_FOLDER)])
    checkout = find_checkout(start)
    for folder in (start, *start.parents):
        project = checkout.main / folder.relative_to(checkout.top) if checkout else folder
        here, main = folder / STORE_FOLDER, project / STORE_FOLDER
        # A team's notes belong on this worktree's branch, even if it has none yet.
        if here.is_dir() or (main.is_dir() and Layout(main, main).is_team):
            return Location(folder, project, here, checkout)
        if main.is_dir():
            return Location(folder, project, main, checkout)
        if checkout and folder == checkout.top:
            return Location(folder, project, project / STORE_FOLDER, checkout)
    return Location(start, start, start / STORE_FOLDER, None)


def find_checkout(start: Path) -> Checkout | None:
    for folder in (start, *start.parents):
        marker = folder / ".git"
        if marker.is_dir():
            return Checkout(folder, marker, marker)
        if git_dir := _follow(marker, prefix="gitdir:"):
            return Checkout(folder, git_dir, _follow(git_dir / "commondir") or git_dir)
    return None


def origin_url(git_dir: Path) -> str:
    """The address of a repository's `origin`, or nothing."""
    return _setting(git_dir, 'remote "origin"', "url")


def _setting(git_dir: Path, section: str, key: str) -> str:
    config = small_text(git_dir / "config")
    found = re.search(rf'(?m)^\[{section}\][^\[]*?^\s*{key}\s*=\s*"?(.+?)"?\s*$', config)
    return found[1].replace("\\\\", "\\") if found else ""


def small_text(path: Path) -> str:
    """One of git's own files. Empty for what is missing, huge, or a pipe that would never end."""
    try:
        is_small = path.is_file() and path.stat().st_size <= _MAX_BYTES
        return path.read_bytes().decode(errors="replace") if is_small else ""
    except OSError:
        return ""


def _follow(pointer: Path, prefix: str = "") -> Path | None:
    target = small_text(pointer).removeprefix(prefix).strip()
    is_path = target and "\0" not in target
    return Path(os.path.realpath(pointer.parent / target)) if is_path else None
