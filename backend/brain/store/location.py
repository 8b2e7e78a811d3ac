"""Which store a folder belongs to."""

from pathlib import Path
from typing import NamedTuple

from brain.store.git.checkout import Checkout, find_checkout
from brain.store.layout import Layout

STORE_FOLDER = ".brain"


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
