"""Which store a folder belongs to. Reads git's files directly, since hooks cannot wait for git."""

from pathlib import Path
from typing import NamedTuple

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
        for owner in (folder, project):
            if (owner / STORE_FOLDER).is_dir():
                return Location(folder, project, owner / STORE_FOLDER, checkout)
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


def _follow(pointer: Path, prefix: str = "") -> Path | None:
    try:
        target = pointer.read_text(encoding="utf-8").removeprefix(prefix).strip()
    except (OSError, UnicodeDecodeError):
        return None
    return (pointer.parent / target).resolve()
