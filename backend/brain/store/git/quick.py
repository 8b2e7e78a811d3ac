"""Asking the project's git a question from a hook, which has no time to import GitPython."""

import subprocess
from pathlib import Path

from brain.git_environment import without_git_variables
from brain.processes import apart, find_program


def ask_git(folder: Path, *arguments: str, timeout: float) -> bytes:
    """The output of a command that changes nothing. Empty if git is missing, fails or is slow."""
    options = ("--no-optional-locks", "--literal-pathspecs")
    try:
        output: bytes = subprocess.check_output(
            [find_program("git") or "git", *options, *arguments],
            cwd=folder,
            env=without_git_variables(),
            stdin=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            timeout=timeout,
            **apart(),
        )
    except (OSError, ValueError, subprocess.SubprocessError):
        return b""
    return output
