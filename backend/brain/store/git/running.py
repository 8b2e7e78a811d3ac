"""Running git so that it never prompts, never hangs and never follows an inherited variable."""

import os
import subprocess
import tempfile
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path
from textwrap import shorten
from typing import Any

from brain.errors import StoreError
from brain.processes import kill_process_tree

# Git sets these for its hooks. They would point our commands at the project's repository.
_REPOSITORY_VARIABLES = (
    *("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"),
    *("GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_NAMESPACE"),
    *("GIT_CONFIG_PARAMETERS", "GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE", "GIT_QUARANTINE_PATH"),
    *("GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS", "GIT_EXTERNAL_DIFF"),
)
_ENVIRONMENT = {
    "GIT_TERMINAL_PROMPT": "0",
    "GCM_INTERACTIVE": "never",
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_OPTIONAL_LOCKS": "0",
}
# Git for Windows otherwise stops at paths of 260 characters.
_CONFIG = ("core.longPaths=true",)
_TIMEOUT_SECONDS = 20.0

# GitPython hands git this process's whole environment, so the variables have to leave it.
INHERITED_VARIABLES = {
    name: os.environ.pop(name) for name in _REPOSITORY_VARIABLES if name in os.environ
}


class GitError(StoreError):
    """Git failed or took too long."""


class GitMissingError(GitError):
    """Git is not installed."""


class GitBusyError(GitError):
    """Someone is in the middle of something in the repository, which will pass."""


def run_git(
    folder: Path,
    *arguments: str,
    config: Sequence[str] = (),
    stdin: bytes = b"",
    environment: dict[str, str] | None = None,
    timeout: float = _TIMEOUT_SECONDS,
) -> bytes:
    """The output of one git command run in `folder`. Raises GitError."""
    # Without this, importing GitPython fails on a machine that has no git.
    os.environ.setdefault("GIT_PYTHON_REFRESH", "quiet")
    try:
        import git
    except ImportError as error:
        raise GitMissingError(f"git is not usable ({error})") from error

    options = [part for setting in (*_CONFIG, *config) for part in ("-c", setting)]
    with ExitStack() as stack:
        input_file = stack.enter_context(tempfile.TemporaryFile()) if stdin else None
        if input_file:
            input_file.write(stdin)
            input_file.seek(0)
        # GitPython's own time-out does not work on Windows, hence the bare process.
        execute: Any = git.Git().execute
        try:
            running = execute(
                ["git", "-C", str(folder), *options, *arguments],
                as_process=True,
                istream=input_file,
                env=_ENVIRONMENT | (environment or {}),
                start_new_session=True,  # With no terminal, nothing can prompt on one.
            )
        except git.GitCommandNotFound as error:
            raise GitMissingError("git is not installed") from error
        try:
            output, complaint = running.proc.communicate(timeout=timeout)
        except subprocess.TimeoutExpired:
            kill_process_tree(running.proc)
            raise GitError(f"git {arguments[0]} did not finish in {timeout:.0f} s") from None
        if running.proc.returncode:
            # Cut between words, as the credentials in half a URL would not be recognised.
            reason = (complaint or output).decode(errors="replace")
            raise GitError(f"git {arguments[0]} failed: {shorten(reason, 400, placeholder='…')}")
    return bytes(output)


def split_paths(output: bytes) -> list[str]:
    """The items of a command's `-z` output."""
    return [os.fsdecode(item) for item in output.split(b"\0") if item]


def join_paths(paths: Iterable[str]) -> bytes:
    """Paths as the input of a command's `-z` option."""
    return b"".join(os.fsencode(path) + b"\0" for path in sorted(paths))
