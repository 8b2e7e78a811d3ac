"""A store inside the project's own repository, where we are a guest."""

import re
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Any

from brain.files import read_if_present, write_if_unchanged
from brain.store.git.checkout import Checkout, find_checkout
from brain.store.git.hooks import Change, HookTrial
from brain.store.git.repository import Repository, operation_in_progress
from brain.store.git.running import GitBusyError, GitError, join_paths, run_git, split_paths
from brain.store.git.scratch import NO_HOOKS, hooks_folder, installed_hooks

# The project's signing key may wait for a passphrase.
_COMMIT_SECONDS = 30
_LISTED = ("--pathspec-from-file=-", "--pathspec-file-nul")
_MADE_HERE = re.compile(rb"(?m)^(\w+) (?:commit|[^:\n]*\((?:pick|continue|edit|fixup|squash)\))")


class TeamRepository(Repository):
    """The user's signing and locks apply. Nothing here fetches or pushes.

    The user's hooks never run in the user's checkout, but in a private one under `scratch`.
    """

    def __init__(self, store: Path, scratch: Path | None = None) -> None:
        self._store = store
        self._scratch = scratch
        self._checkout = find_checkout(store.parent)
        super().__init__(self._checkout.top if self._checkout else store)

    @property
    def exists(self) -> bool:
        return self._checkout is not None

    def vet(self) -> None:
        """The project's repository is the user's own."""

    def create(self) -> None:
        raise GitError(f"{self._store.parent} is not in a git repository")

    def git(self, *arguments: str, config: tuple[str, ...] = (), **options: Any) -> bytes:
        config = ("log.showSignature=false", NO_HOOKS, *config)
        return run_git(self.root, *arguments, config=config, **options)

    def commit(self, paths: Collection[Path], message: str) -> None:
        """Commit `paths` alone. If that fails, the index is as it was."""
        self.check_idle()
        known = self.tracked()
        new = {path for path in paths if path not in known and path.exists()}
        if not (changed := new | (known & set(paths) & self.uncommitted().keys())):
            return
        if self._checkout and installed_hooks(hooks_folder(self._checkout)):
            message = self._pass_hooks(self._checkout, changed, message)
            self.check_idle()  # The hooks have taken a while.
        # Moving the branch would make a commit fail that waits for its hooks or its message.
        if self.is_git_running("commit"):
            raise GitBusyError("another commit is being made")
        if self._checkout and (self._checkout.git_dir / "index.lock").exists():
            raise GitBusyError("another git process holds .git/index.lock")
        try:
            if new:
                # A mere intent is never swept into the user's next commit, even if we are killed.
                self.git("add", "--intent-to-add", *_LISTED, stdin=self._listing(new))
            self.git_as_author(
                *("commit", "--quiet", "--only", "--no-verify", "--message", message, *_LISTED),
                stdin=self._listing(changed),
                timeout=_COMMIT_SECONDS + len(changed) / 20,
            )
        except GitError:
            if new:
                with suppress(GitError):
                    undo = ("update-index", "--force-remove", "-z", "--stdin")
                    self.git(*undo, stdin=self._listing(new))
            raise

    def are_hooks_running(self) -> bool:
        return self._checkout is not None and self._trial(self._checkout).is_running()

    def is_git_running(self, command: str = "") -> bool:
        """Whether someone's git is at work in this checkout, with this `command` if given."""
        from brain.store.leftovers import is_git_working_in  # psutil is slow to import.

        return is_git_working_in(self.root, command)

    def tracked(self) -> set[Path]:
        return self._files()

    def uncommitted(self, paths: Collection[Path] = ()) -> dict[Path, str]:
        return super().uncommitted(paths or [self._store])

    def tips(self) -> list[str]:
        """The commits that HEAD and the branches are at, in that order."""
        return self._commits("HEAD", "--branches")

    def stash(self) -> str:
        """The newest stash's commit, or nothing."""
        return "".join(self._commits("refs/stash"))

    def read(self, commit: str, path: Path) -> bytes:
        return self.git("cat-file", "blob", f"{commit}:{self._relative(path)}")

    def committed_here_since(self, tips: Collection[str]) -> set[Path]:
        """The store's files that the user has committed since the branches were at `tips`.

        The reflog tells their own commits from those that a pull has brought.
        """
        if not tips:
            return set()
        old = "".join(f"^{tip}\n" for tip in tips).encode()
        new = self.git("rev-list", "--ignore-missing", "--branches", "HEAD", "--stdin", stdin=old)
        reflog = self.git("log", "--ignore-missing", "-g", "-500", "--format=%H %gs", "HEAD", "--")
        if not (made := set(new.split()).intersection(_MADE_HERE.findall(reflog))):
            return set()
        output = self.git(
            *("log", "--no-walk", "--stdin", "--format=", "-z", "-c", "--name-only"),
            *("--no-renames", "--", self._relative(self._store)),
            stdin=b"\n".join(made) + b"\n",
        )
        return {self.root / name for name in split_paths(output)}

    def changed_by_operation(self, paths: set[Path]) -> set[Path]:
        """Those of `paths` that an unfinished merge or rebase has written, and no person."""
        if not (paths and self._checkout and operation_in_progress(self._checkout)):
            return set()
        unstaged = self._files("--modified", "--others")
        return {p for p in paths if p not in unstaged or b"<<<<<<< " in (read_if_present(p) or b"")}

    def ignoring_rule(self) -> str:
        """The file and line by which git would ignore a new memory, or nothing."""
        note = self._relative(self._store / "knowledge" / "any.md")
        with suppress(GitError):  # Which is also how git says that there is none.
            output = self.git(
                *("check-ignore", "--verbose", "--no-index", "-z", "--stdin"),
                stdin=join_paths([f"./{note}"]),
                environment={"GIT_LITERAL_PATHSPECS": "0"},  # This command refuses the option.
            )
            source, line, pattern, _ = split_paths(output)
            return "" if pattern.startswith("!") else f"line {line} of {source}"
        return ""

    def untrack(self) -> None:
        """Stage the store's removal. Its files stay."""
        store = self._relative(self._store)
        self.git("rm", "-r", "--cached", "--force", "--quiet", "--ignore-unmatch", "--", store)

    def _pass_hooks(self, checkout: Checkout, paths: set[Path], message: str) -> str:
        """Returns the message as the hooks want it. What they reformat is written back."""
        saved = {path: read_if_present(path) for path in paths}
        accepted = self._trial(checkout).approve(Change(message, saved))
        for path, data in accepted.files.items():
            if data is None or data == saved[path]:
                is_unchanged = read_if_present(path) == saved[path]
            else:
                is_unchanged = write_if_unchanged(path, data, saved[path])
            if not is_unchanged:
                raise GitBusyError(f"{path.name} changed while the project's git hooks ran")
        return accepted.message

    def _trial(self, checkout: Checkout) -> HookTrial:
        folder = self._scratch or checkout.git_dir / "brain" / "scratch"
        return HookTrial(folder, checkout, self._store)

    def _commits(self, *names: str) -> list[str]:
        listed = self.git("rev-list", "--no-walk=unsorted", "--ignore-missing", *names, "--")
        return listed.decode().split()

    def _files(self, *options: str) -> set[Path]:
        output = self.git("ls-files", "-z", *options, "--", self._relative(self._store))
        return {self.root / path for path in split_paths(output)}

    def _listing(self, paths: Collection[Path]) -> bytes:
        return join_paths(map(self._relative, paths))

    def _clear_stale_locks(self, git_dir: Path) -> None:
        """A lock here may be that of the user's own commit, waiting in an editor."""
