"""The facts of a real project. Git is asked only when a guard gets as far as needing it."""

import os
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from brain.guards.facts import Done, Work
from brain.store.git.checkout import find_checkout, small_text
from brain.store.location import STORE_FOLDER
from brain.workspace import Workspace

MAX_FILE_BYTES = 2_000_000

_GIT_SECONDS = 2
_MAX_EXPANDED = 200
_DEFAULT_BRANCHES = ("origin/HEAD", "origin/main", "origin/master", "main", "master")
_CHANGES = ("--name-status", "--no-renames", "-z")


class ProjectFacts:
    def __init__(self, workspace: Workspace, folder: Path | None = None, session: str = "") -> None:
        """`folder` is where the agent is, and `session` its conversation."""
        self._workspace = workspace
        self._folder = folder or workspace.folder
        self._session = session
        self._answers: dict[tuple[str, ...], list[str]] = {}

    def project_paths(self, named: str) -> list[str]:
        files = [self._file(named)]
        if "*" in named or "?" in named:
            from glob import iglob
            from itertools import islice

            files += islice(map(Path, iglob(str(files[0]))), _MAX_EXPANDED)
        # Through a linked folder a file has two paths, and a guard may name either.
        spellings = (
            spelling for file in files for spelling in (file, Path(os.path.realpath(file)))
        )
        return list(dict.fromkeys(filter(None, map(self._in_project, spellings))))

    def content(self, named: str) -> bytes:
        with suppress(OSError):
            if (file := self._file(named)).is_file() and file.stat().st_size <= MAX_FILE_BYTES:
                return file.read_bytes()
        return b""

    def exists(self, named: str) -> bool:
        return os.path.lexists(self._file(named))

    def files_in(self, named: str, spelled_out: Sequence[str]) -> list[str]:
        folder, top = self._file(named), self._workspace.folder
        if folder.is_symlink() or not folder.is_dir() or not (path := self._in_project(folder)):
            return []
        if self._workspace.location.checkout:
            files = self._git("ls-files", "-zco", "--exclude-standard", "--", path)
        else:
            files = [file.relative_to(top).as_posix() for file in (top / path).rglob("*")]
        inside = (file for file in spelled_out if path == "." or file.startswith(f"{path}/"))
        return [*(file for file in inside if os.path.lexists(top / file)), *files]

    def is_clutter(self, path: str) -> bool:
        if not self._workspace.location.checkout:
            return False
        from fnmatch import fnmatchcase

        # One listing serves every path of a script, where `rm build/*` can name hundreds.
        files = self._git("ls-files", "-zco", "--exclude-standard")
        folder = "" if path == "." else f"{path}/"
        return not any(f == path or f.startswith(folder) or fnmatchcase(f, path) for f in files)

    def is_elsewhere(self, folder: str | None) -> bool:
        if not folder or self.project_paths(folder):
            return False
        ours, theirs = self._workspace.location.checkout, find_checkout(self._file(folder))
        return not (ours and theirs and ours.common_dir == theirs.common_dir)

    def branch(self, folder: str | None) -> str | None:
        checkout = find_checkout(self._file(folder or "."))
        head = small_text(checkout.git_dir / "HEAD").strip() if checkout else ""
        if head.endswith("/.invalid"):  # With the reftable format, only git can tell.
            head = "ref: " + "".join(self._git("symbolic-ref", "HEAD")).strip()
        return head.removeprefix("ref: refs/heads/") if head.startswith("ref:") else ""

    def branches(self) -> list[str]:
        return "".join(self._git("branch", "--format=%(refname:short)")).split()

    def uncommitted(self) -> Work | None:
        if not self._workspace.location.checkout:
            return {done.text: done.kind == "create" for done in self.done() if done.is_edit}
        return {path: code[0] in "?A" or code[1] == "A" for code, path in self._status}

    def staged(self) -> Work:
        return {path: code[0] == "A" for code, path in self._status if code[0] not in " ?"}

    def unpushed(self) -> Work | None:
        if not self._git("rev-parse", "--remotes"):
            return self.on_branch()  # With no remote, all of history would count.
        return self._work("log", "--format=", "--relative", *_CHANGES, "HEAD", "--not", "--remotes")

    def on_branch(self, base: str = "") -> Work | None:
        names = (f"origin/{base}", base) if base else _DEFAULT_BRANCHES
        listing = ("rev-list", "--ignore-missing", "--no-walk=unsorted", "--end-of-options")
        tips = "".join(self._git(*listing, *names, "--")).split()
        return self._work("diff", "--relative", *_CHANGES, f"{tips[0]}...HEAD") if tips else {}

    def done(self) -> Sequence[Done]:
        return self._done

    @cached_property
    def _done(self) -> list[Done]:
        return [Done(*row) for row in self._workspace.steps.read(self._session)]

    @cached_property
    def _status(self) -> list[tuple[str, str]]:
        """Each changed file's two letters and its project path."""
        checkout = self._workspace.location.checkout
        entries = self._git("status", "--porcelain", "-z", "--no-renames", "-uall", "--", ".")
        top = checkout.top if checkout else self._workspace.folder
        prefix = f"{self._workspace.folder.relative_to(top).as_posix()}/"
        changes = ((entry[:2], entry[3:].removeprefix(prefix)) for entry in entries)
        return [(code, path) for code, path in changes if not _is_in_store(path)]

    def _work(self, *command: str) -> Work:
        fields = self._git(*command)
        work: dict[str, bool] = {}
        for status, path in zip(fields[::2], fields[1::2], strict=False):
            if not _is_in_store(path):
                work[path] = work.get(path, False) or status.strip() == "A"
        return work

    def _file(self, named: str) -> Path:
        if os.name == "nt" and named[:1] == named[2:3] == "/" and named[1].isalpha():
            named = f"{named[1]}:{named[2:]}"  # Git Bash spells C:/code as /c/code.
        return Path(os.path.normpath(self._folder / os.path.expanduser(named.replace("\0", ""))))

    def _in_project(self, file: Path) -> str | None:
        """A file in another worktree of the project has the same path as its twin in this one."""
        ours, theirs = self._workspace.location.checkout, find_checkout(file.parent)
        if ours and theirs and theirs.top != ours.top and theirs.common_dir == ours.common_dir:
            file = ours.top / file.relative_to(theirs.top)
        return self._workspace.relative(file)

    def _git(self, *arguments: str) -> list[str]:
        """The output's NUL-separated items. A git that fails or is slow says nothing."""
        if arguments not in self._answers:
            from brain.store.git.quick import ask_git

            output = ask_git(self._workspace.folder, *arguments, timeout=_GIT_SECONDS)
            self._answers[arguments] = [os.fsdecode(item) for item in output.split(b"\0") if item]
        return self._answers[arguments]


def _is_in_store(path: str) -> bool:
    return STORE_FOLDER in path.split("/")
