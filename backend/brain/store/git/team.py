"""A store inside the project's own repository, where we are a guest."""

from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Any

from brain.store.git.checkout import find_checkout
from brain.store.git.repository import Repository
from brain.store.git.running import GitError, join_paths, run_git, split_paths

# The project's hooks may run a test suite, and its signing key may wait for a passphrase.
_COMMIT_SECONDS = 30


class TeamRepository(Repository):
    """The user's hooks, signing and locks all apply. Nothing here fetches or pushes."""

    def __init__(self, store: Path) -> None:
        self._store = store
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
        return run_git(
            self.root, *arguments, config=("log.showSignature=false", *config), **options
        )

    def commit(self, paths: Collection[Path], message: str) -> None:
        """Commit `paths` alone. If that fails, the index is as it was."""
        self.check_idle()
        known = self.tracked()
        wanted = {path for path in paths if path in known or path.exists()}
        new = [self._relative(path) for path in wanted - known]
        listed = ("--pathspec-from-file=-", "--pathspec-file-nul")
        try:
            if new:
                # A mere intent is never swept into the user's next commit, even if we are killed.
                self.git("add", "--intent-to-add", *listed, stdin=join_paths(new))
            if changed := wanted & self.uncommitted().keys():
                self.git_as_author(
                    *("commit", "--quiet", "--only", "--message", message, *listed),
                    stdin=join_paths(map(self._relative, changed)),
                    timeout=_COMMIT_SECONDS + len(changed) / 20,
                )
        except GitError:
            if new:
                with suppress(GitError):
                    self.git(
                        "update-index", "--force-remove", "-z", "--stdin", stdin=join_paths(new)
                    )
            raise
        if changed:
            # If a hook has formatted them, the index still has the earlier text, and the user's
            # next commit would bring that back.
            with suppress(GitError):
                self.git(
                    "reset", "--quiet", *listed, stdin=join_paths(map(self._relative, changed))
                )

    def tracked(self) -> set[Path]:
        output = self.git("ls-files", "-z", "--", self._relative(self._store))
        return {self.root / path for path in split_paths(output)}

    def uncommitted(self, paths: Collection[Path] = ()) -> dict[Path, str]:
        return super().uncommitted(paths or [self._store])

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

    def _clear_stale_locks(self, git_dir: Path) -> None:
        """A lock here may be that of the user's own commit, waiting in an editor."""
