"""A task's own worktree and branch. Nothing here merges, pushes or touches the user's files."""

import os
import shutil
import threading
from collections.abc import Collection
from contextlib import closing, suppress
from pathlib import Path

from brain.errors import InvalidInputError
from brain.memory.names import slugify
from brain.store.git import GitError, run_git, split_paths
from brain.store.location import find_checkout
from brain.store.repository import Repository, joined
from brain.tasks.model import Task
from brain.workspace import Workspace

_GIT_SECONDS = 300
# Git reads every worktree's files while it adds one, and fails on one that is half made.
_ONE_AT_A_TIME = threading.Lock()


class Worktree:
    """`folder` is the project's folder in it, which in a monorepo lies below `top`."""

    def __init__(self, task: Task) -> None:
        if not task.folder.is_dir():
            raise InvalidInputError(f"{task.folder} no longer exists")
        if not (checkout := find_checkout(task.folder)):
            raise InvalidInputError(f"tasks need git, and {task.folder} is in no repository")
        self._task = task
        self.original = checkout.top
        self.top = task.home / "work" / checkout.top.name
        self.folder = self.top / task.folder.relative_to(checkout.top)
        self.branch = task.branch or f"brain/{_branch_words(task)}{task.short_id}"

    def head_of_project(self) -> str:
        try:
            return _git(self.original, "rev-parse", "--verify", "HEAD").decode().strip()
        except GitError:
            raise InvalidInputError(f"{self.original} has no commit to start from") from None

    def create(self) -> None:
        """On the task's branch, as an earlier try left it."""
        self.remove()
        start = (self.branch,) if self._has_branch() else ("-b", self.branch, self._task.base)
        with _ONE_AT_A_TIME:
            _git(self.original, "worktree", "add", "--quiet", str(self.top), *start)
        self.folder.mkdir(parents=True, exist_ok=True)

    def remove(self) -> None:
        if self.folder.is_dir():
            with closing(Workspace(self.folder)) as workspace:
                shutil.rmtree(workspace.cache, ignore_errors=True)
        with _ONE_AT_A_TIME, suppress(GitError):
            _git(self.original, "worktree", "remove", "--force", "--force", str(self.top))
        shutil.rmtree(self.top.parent, ignore_errors=True)

    def changed_paths(self) -> list[str]:
        """What differs from the last commit, by its path from `top`."""
        listed = ("ls-files", "-z", "--others", "--modified", "--exclude-standard")
        return sorted(set(split_paths(_git(self.top, *listed))))

    def commit(self, message: str) -> None:
        """Commit the work, but nothing that set-up made, such as a copy of `.env`."""
        task = self._task
        if not (checkout := find_checkout(self.top)) or checkout.top != self.top:
            raise GitError("the task's worktree is gone")
        (checkout.git_dir / "index.lock").unlink(missing_ok=True)  # A killed agent's.
        # The agent may have committed, or moved to another branch. Its work counts all the same.
        _git(self.top, "checkout", "--quiet", "-B", self.branch)
        if task.documents:
            _git(self.top, "reset", "--quiet", task.base)
        else:
            _git(self.top, "reset", "--quiet")
        allowed = {(self.folder / path).relative_to(self.top).as_posix() for path in task.documents}
        paths = set(self.changed_paths()) - set(task.litter or ())
        self._for_paths(("add", "--all"), paths & allowed if task.documents else paths)
        if _git(self.top, "diff", "--cached", "--name-only"):
            Repository(self.top).git_as_author("commit", "--quiet", "--message", message)

    def discard_leftovers(self) -> None:
        """Undo what a check wrote, so that the next try does not commit it."""
        left = set(self.changed_paths()) - set(self._task.litter or ())
        tracked = left & set(split_paths(_git(self.top, "ls-files", "-z")))
        self._for_paths(("checkout", "--quiet"), tracked)
        for path in left - tracked:
            with suppress(OSError):
                (self.top / path).unlink()

    def diff(self) -> str:
        if not (self._task.base and self._has_branch()):
            return ""
        options = ("--no-color", "--no-ext-diff", "--no-textconv", "--stat", "--patch")
        ends = (self._task.base, f"refs/heads/{self.branch}", "--")
        return _git(self.original, "diff", *options, *ends).decode(errors="replace")

    def drop_branch_if_empty(self) -> bool:
        if self._has_branch():
            if _git(self.original, "rev-list", f"{self._task.base}..refs/heads/{self.branch}"):
                return False
            _git(self.original, "branch", "--quiet", "-D", self.branch)
        return True

    def _has_branch(self) -> bool:
        return bool(_git(self.original, "for-each-ref", f"refs/heads/{self.branch}"))

    def _for_paths(self, command: tuple[str, ...], paths: Collection[str]) -> None:
        if paths:
            listed = ("--pathspec-from-file=-", "--pathspec-file-nul")
            _git(self.top, *command, *listed, stdin=joined(paths))


def diff_of(task: Task) -> str:
    """What the task has changed, as far as it is committed."""
    return Worktree(task).diff() if task.branch else ""


def _git(folder: Path, *arguments: str, stdin: bytes = b"") -> bytes:
    # The project's hooks expect a person, and its whole tool chain.
    config = (f"core.hooksPath={os.devnull}", "core.quotePath=false", "core.longPaths=true")
    return run_git(folder, *arguments, config=config, stdin=stdin, timeout=_GIT_SECONDS)


def _branch_words(task: Task) -> str:
    words = ["".join(filter(str.isalnum, word)) for word in slugify(task.title).split("-")]
    return "".join(f"{word[:16]}-" for word in words[:4] if word)
