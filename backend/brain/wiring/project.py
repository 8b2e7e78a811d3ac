"""The project as wiring sees it: which of its files other people will get."""

import os
from pathlib import Path
from typing import Literal

from brain.agents.host import Host
from brain.agents.rule_files import stays_in_project
from brain.errors import InvalidInputError
from brain.store.git.running import GitMissingError, run_git
from brain.wiring.config import Plan
from brain.wiring.launcher import GIT_SETTING, SHARED_HOOK_COMMAND, Launcher
from brain.workspace import Workspace

# `uncommitted` is a file that the user made and that their next `git add` would pick up.
Standing = Literal["tracked", "uncommitted", "private"]


class Project:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.records = workspace.records
        self.folder = workspace.folder
        self.checkout = workspace.location.checkout
        self.launcher = Launcher.current()

    def plan(self, host: Host) -> Plan:
        return Plan(*host.plan(self))

    def init_command(self, host: Host) -> str:
        return f"`brain init --agents {host.name}`"

    def standing(self, path: Path) -> Standing:
        path = path.resolve()
        if not (self.checkout and path.is_relative_to(self.folder)):
            return "private"
        listing = self._git("ls-files", "-tco", "--exclude-standard", "--", str(path))
        if not listing:
            return "private"
        return "uncommitted" if listing.startswith("?") else "tracked"

    def shown(self, path: Path) -> Path:
        """`path` as a message gives it."""
        return path.relative_to(self.folder) if path.is_relative_to(self.folder) else path

    def hook_command(self, *, shared: bool) -> str:
        return SHARED_HOOK_COMMAND if shared else self.launcher.hook_command

    def real_path(self, path: Path) -> Path:
        """Where a write to `path` would land. A cloned link may point anywhere."""
        if not stays_in_project(path, self.folder):
            raise InvalidInputError("a symbolic link leads out of the project")
        return path.resolve()

    def announce_launcher(self, *, announced: bool) -> bool:
        """Tell the shared hook command where the launcher is. Returns True if that changed."""
        wanted = self.launcher.script.as_posix() if announced else ""
        if wanted == self.announced_launcher():
            return False
        self._git("config", *([GIT_SETTING, wanted] if announced else ["--unset", GIT_SETTING]))
        return True

    def announced_launcher(self) -> str:
        if not self.checkout:
            return ""
        return self._git("config", "--local", "--default=", "--get", GIT_SETTING).rstrip("\n")

    def _git(self, *arguments: str) -> str:
        try:
            return os.fsdecode(run_git(self.folder, *arguments))
        except GitMissingError:
            return ""  # Nothing gets committed from a machine without git.
