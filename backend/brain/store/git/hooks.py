"""Asking a project's git hooks about a commit, by trying it in a scratch checkout.

The trial is a detached process that is never stopped. Whoever comes next collects its verdict,
so a slow hook holds up neither a save nor the store's lock.
"""

import hashlib
import json
import subprocess
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from textwrap import shorten
from typing import NamedTuple

from brain.files import remove, remove_folder, write_atomically
from brain.git_environment import without_git_variables
from brain.processes import apart
from brain.store.git.checkout import Checkout, small_text
from brain.store.git.running import GitBusyError, GitError, join_paths, run_git, split_paths
from brain.store.git.scratch import ScratchCheckout
from brain.text import without_colours

_PATIENCE_SECONDS = 10.0
_UNUSED_SECONDS = 30 * 86400
# Git runs this with its own shell on every system. A fixer, such as a formatter under
# pre-commit, refuses once and accepts its own result.
_TRIAL = """\
try() { git commit --quiet --allow-empty --cleanup=whitespace --file ../.message; }
try || { ! git diff --quiet && git add --update && try; }
echo $? > ../.status
"""


class HookRefusedError(GitError):
    """A hook has refused the commit."""


class HooksRunningError(GitBusyError):
    """The hooks have not finished. They carry on, and the commit can be asked for again."""


class Change(NamedTuple):
    """A commit's message, and each file's bytes. None deletes the file."""

    message: str
    files: Mapping[Path, bytes | None]


class HookTrial:
    """Hold the store's lock, except for `is_running`."""

    def __init__(self, folder: Path, project: Checkout, store: Path) -> None:
        self._folder = folder
        self._project = project
        self._store = store
        self._scratch = ScratchCheckout(folder, project)

    def approve(self, change: Change) -> Change:
        """`change` as the hooks have accepted it, which they may have reworded or formatted."""
        if self.is_running():
            raise HooksRunningError("the project's git hooks are still running")
        branch = run_git(self._project.top, "symbolic-ref", "HEAD").decode(errors="replace").strip()
        key = hashlib.sha256(repr((branch, change.message, sorted(change.files.items()))).encode())
        if not (self._status and self._record.get("key") == key.hexdigest()):
            self._start(change, branch, key.hexdigest())
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while self.is_running():
            if time.monotonic() > deadline:
                raise HooksRunningError("the project's git hooks are still running")
            time.sleep(0.02)
        if self._status != "0":
            remove(self._folder / ".trial")  # Hooks change, so a refusal is not remembered.
            raise HookRefusedError(f"a git hook refused: {self._complaint()}")
        accepted = self._result(change)
        remove(self._folder / ".trial")
        return accepted

    def is_running(self) -> bool:
        if self._status or not (record := self._record):
            return False
        return _start_time(int(record["pid"])) == record["started"] != ""

    @property
    def _status(self) -> str:
        return small_text(self._folder / ".status").strip()

    @property
    def _record(self) -> dict[str, str]:
        with suppress(ValueError):
            return dict(json.loads(small_text(self._folder / ".trial")))
        return {}

    def _start(self, change: Change, branch: str, key: str) -> None:
        for name in (".trial", ".status"):
            remove(self._folder / name)
        self._remove_unused_checkouts()
        try:
            self._folder.mkdir(parents=True, exist_ok=True, mode=0o700)
            self._scratch.reset(branch, self._store)
            self._stage(change)
            process = self._launch()
        except OSError as error:
            raise GitError(f"cannot run the project's git hooks: {error}") from error
        record = {"key": key, "pid": str(process.pid), "started": _start_time(process.pid)}
        write_atomically(self._folder / ".trial", json.dumps(record).encode(), flush=False)
        # A long-running server would otherwise collect zombies.
        threading.Thread(target=process.wait, daemon=True).start()

    def _stage(self, change: Change) -> None:
        for path, data in change.files.items():
            if data is None:
                remove(self._scratch.top / self._relative(path))
            else:
                write_atomically(self._scratch.top / self._relative(path), data, flush=False)
        paths = join_paths(map(self._relative, change.files))
        self._scratch.git("update-index", "--add", "--remove", "-z", "--stdin", stdin=paths)
        write_atomically(self._folder / ".message", change.message.encode(), flush=False)

    def _launch(self) -> "subprocess.Popen[bytes]":
        # Output goes to a file, as a pipe would kill the hook once nobody reads it.
        with (self._folder / ".output").open("wb") as output:
            return subprocess.Popen(
                ["git", "-c", f"alias.brain-trial=!{_TRIAL}", "brain-trial"],
                cwd=self._scratch.top,
                env=without_git_variables(),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                **apart(),
            )

    def _result(self, change: Change) -> Change:
        """A file that a hook has deleted or reverted is committed as it was saved."""
        git, files = self._scratch.git, dict(change.files)
        committed = split_paths(git("show", "--format=", "--name-only", "--no-renames", "-z"))
        names = {self._relative(path): path for path, data in files.items() if data is not None}
        for name in names.keys() & set(committed):
            with suppress(OSError):
                files[names[name]] = (self._scratch.top / name).read_bytes()
        message = git("log", "-1", "--no-show-signature", "--format=%B").decode(errors="replace")
        return Change(message.strip() or change.message, files)

    def _complaint(self) -> str:
        lines = without_colours(small_text(self._folder / ".output")).splitlines()
        relevant = [line for line in lines if not line.endswith(("Passed", "Skipped"))]
        return shorten(" ".join(relevant[-10:]), 400, placeholder="…") or "it gave no reason"

    def _remove_unused_checkouts(self) -> None:
        for output in self._folder.parent.glob("*/.output"):
            with suppress(OSError):
                if time.time() - output.stat().st_mtime > _UNUSED_SECONDS:
                    remove_folder(output.parent)

    def _relative(self, path: Path) -> str:
        return path.relative_to(self._project.top).as_posix()


def _start_time(pid: int) -> str:
    """With its number, this identifies a process. Empty once it has ended."""
    import psutil  # Slow to import, and most projects have no hooks.

    with suppress(psutil.Error):
        if (process := psutil.Process(pid)).status() != psutil.STATUS_ZOMBIE:
            return str(process.create_time())
    return ""
