"""Which folder of a store holds which memories."""

from pathlib import Path
from typing import NamedTuple

from brain.errors import StoreError
from brain.memory.model import Status
from brain.store.git.checkout import origin_url
from brain.store.scan import Area

PROFILE_NAME = "owner-profile.md"
TEAM_SETTING = 'mode = "team"'


class Layout(NamedTuple):
    """`local` holds what a team does not share. It is `root`, except in a team's worktree."""

    root: Path
    local: Path
    personal: bool = False

    @property
    def exists(self) -> bool:
        return self.root.is_dir() or self.local.is_dir()

    @property
    def is_team(self) -> bool:
        """Whether the project's git tracks the store."""
        if self.personal or (self.root / ".git").exists():
            return False
        return self.team_marker.exists() or any(map(declares_team, {self.root, self.local}))

    @property
    def has_remote(self) -> bool:
        """Never true of a team's store, which has no repository of its own."""
        return bool(origin_url(self.root / ".git"))

    @property
    def team_marker(self) -> Path:
        """Untracked, so it hides the inbox and keeps the mode on a branch that has no store."""
        return self.folder("inbox") / ".gitignore"

    @property
    def rejected(self) -> Path:
        """A team's archive for what was never reviewed, and so must not reach its git."""
        return self.folder("inbox") / ".archive"

    @property
    def profile(self) -> Path:
        return self.local / PROFILE_NAME

    @property
    def areas(self) -> list[Area]:
        """Where two hold one name, the earlier keeps it. An inner folder precedes its parent."""
        return [
            Area(self.folder("active"), "active", self.personal),
            Area(self.folder("archived"), "archived", self.personal),
            Area(self.rejected, "archived", self.personal),
            Area(self.folder("inbox"), "inbox", self.personal),
        ]

    def folder(self, status: Status) -> Path:
        if status == "inbox":
            return self.local / "inbox"
        return self.root / ("knowledge" if status == "active" else "archive")

    def is_local(self, path: Path) -> bool:
        """Whether a team would keep this file out of its git."""
        return path == self.profile or path.is_relative_to(self.folder("inbox"))


def declares_team(root: Path) -> bool:
    """Whether the config.toml in `root` has the team setting."""
    from brain.store.config import read_config  # Hooks import this module, and seldom need this.

    try:
        return not root.is_symlink() and read_config(root).is_team
    except StoreError:
        return False  # Every write, and `brain doctor`, reports the cause.
