"""Which store a folder belongs to. Reads git's files directly, since hooks cannot wait for git."""

import re
from pathlib import Path
from typing import NamedTuple

from brain.store.layout import Layout

STORE_FOLDER = ".brain"


class Checkout(NamedTuple):
    """A git working tree. `main` differs from `top` in a linked worktree."""

    top: Path
    git_dir: Path
    common_dir: Path

    @property
    def main(self) -> Path:
        is_linked = self.git_dir != self.common_dir and self.common_dir.name == ".git"
        return self.common_dir.parent if is_linked else self.top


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
    try:
        config = (git_dir / "config").read_text(encoding="utf-8", errors="replace")
    except OSError:
        return ""
    found = re.search(r'(?m)^\[remote "origin"\][^\[]*?^\s*url\s*=\s*"?(.+?)"?\s*$', config)
    return found[1].replace("\\\\", "\\") if found else ""


def _follow(pointer: Path, prefix: str = "") -> Path | None:
    try:
        target = pointer.read_text(encoding="utf-8").removeprefix(prefix).strip()
    except (OSError, UnicodeDecodeError):
        return None
    return (pointer.parent / target).resolve()
