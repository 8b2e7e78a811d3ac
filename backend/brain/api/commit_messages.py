"""Judging the message that git hands to a commit-msg hook."""

import re
from contextlib import suppress
from pathlib import Path

from brain.errors import InvalidInputError
from brain.guards.engine import Guards, Violation
from brain.memory.encoding import decode
from brain.store.git.running import GitError, run_git
from brain.workspace import Workspace

_SCISSORS = "------------------------ >8 ------------------------"
_AUTOMATIC_MARKS = "#;@!$%^&|:"


def check_commit_message(workspace: Workspace, file: Path) -> list[Violation]:
    try:
        text = decode(file.read_bytes(), lenient=True)
    except OSError as error:
        raise InvalidInputError(f"cannot read {file}: {error.strerror}") from error
    lines = [line.rstrip() for line in text.split("\n")]
    mark = _comment_mark(workspace, lines)
    if (cut := f"{mark} {_SCISSORS}") in lines:  # `git commit -v` shows the diff below it.
        lines = lines[: lines.index(cut)]
    message = "\n".join(line for line in lines if not line.startswith(mark))
    return Guards(workspace).in_commit_message(message.strip("\n"))


def _comment_mark(workspace: Workspace, lines: list[str]) -> str:
    mark = "#"
    with suppress(GitError):  # Also when neither is set.
        found = run_git(workspace.folder, "config", "--get-regexp", r"^core\.comment(char|string)$")
        mark = decode(found, lenient=True).splitlines()[-1].partition(" ")[2] or mark
    if mark != "auto":
        return mark
    # Git has chosen a mark, and its own comments have a line with nothing else.
    bare = (line for line in lines[::-1] if re.fullmatch(f"[{re.escape(_AUTOMATIC_MARKS)}]", line))
    return next(bare, "#")
