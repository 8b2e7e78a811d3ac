"""Which store a folder belongs to."""

from pathlib import Path
from typing import NamedTuple

from brain.store.git.checkout import Checkout, find_checkout, origin_url, plain_address
from brain.store.layout import Layout

STORE_FOLDER = ".brain"

_ID_FILE = "brain-project"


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

    @property
    def is_whole_checkout(self) -> bool:
        """False for a package of a monorepo, and for a folder with no git."""
        return self.checkout is not None and self.project == self.checkout.main

    @property
    def origin(self) -> str:
        """What this project's clones have in common. Empty if it has no git remote."""
        if not (self.checkout and (address := origin_url(self.checkout.common_dir))):
            return ""
        subfolder = self.project.relative_to(self.checkout.main).as_posix()
        return f"{plain_address(address)}#{subfolder}"

    @property
    def id_file(self) -> Path | None:
        """Where the project's id is kept: somewhere that moves with it, and that no clone gets."""
        if self.checkout and self.is_whole_checkout:
            top, git_dir, common_dir = self.checkout
            return (git_dir if top == self.project else common_dir) / _ID_FILE
        store = self.project / STORE_FOLDER
        for folder, marker in ((store / ".git", "HEAD"), (store / "inbox", ".gitignore")):
            if (folder / marker).is_file() and not (folder.is_symlink() or store.is_symlink()):
                return folder / _ID_FILE
        return None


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
