"""Checking a project's files, or only the lines that a change adds."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from brain.errors import InvalidInputError
from brain.guards.code_changes import applies_to
from brain.guards.engine import Guards, Violation
from brain.guards.project_facts import MAX_FILE_BYTES
from brain.guards.source_text import added_lines
from brain.memory.encoding import decode, is_binary
from brain.store.git.checkout import small_text
from brain.store.git.running import GitError, run_git, split_paths
from brain.workspace import Workspace

_NOT_SOURCE = {"node_modules", "__pycache__", "venv", "target", "dist"}
_DIFF = ("diff", "--relative", "--no-ext-diff", "--no-textconv", "--no-color", "--find-renames")


def check_files(workspace: Workspace, within: Sequence[str] = ()) -> list[Violation]:
    """Forbidden code in every file that git does not ignore, below any of the paths `within`."""
    guards = Guards(workspace)
    paths = [path for path in project_files(workspace) if is_within(path, within)] if guards else []
    return [
        violation
        for path in paths
        if guards.watch_code_in(path)
        for violation in guards.in_code(path, working_text(workspace.folder / path))
    ]


def check_changes(
    workspace: Workspace, since: str | None, within: Sequence[str] = ()
) -> list[Violation]:
    """Added lines and changed protected paths: staged ones, or all since the revision `since`."""
    if workspace.location.checkout is None:
        raise InvalidInputError(f"{workspace.folder} is not in a git repository")
    guards = Guards(workspace)
    base = "--cached" if since is None else _fork_point(workspace, since)
    changes = list(_changes(workspace, base))
    if since is None and (merged := _merge_head(workspace)):
        # What the other branch has brought is not this commit's doing.
        ours = {path for paths, _ in _changes(workspace, base, merged) for path in paths}
        changes = [change for change in changes if ours.intersection(change[0])]
    violations = []
    for paths, is_deleted in changes:
        path = paths[-1]
        if not any(is_within(side, within) for side in paths):
            continue
        violations += [violation for side in paths for violation in guards.in_change_of(side)]
        if not is_deleted and guards.watch_code_in(path):
            file = workspace.folder / path
            text = _stored_text(workspace, path) if since is None else working_text(file)
            violations += _new_in(workspace, guards, base, paths, text)
    return violations


def _new_in(
    workspace: Workspace, guards: Guards, base: str, paths: list[str], text: str
) -> list[Violation]:
    """Forbidden code on added lines, or anywhere in a file that moved into a guard's scope."""
    # Git is asked which lines are new only if some line is at fault.
    if not (found := guards.in_code(paths[-1], text)):
        return []
    lines = _added_lines(workspace, base, paths, text)
    if base == "--cached" and lines and (merged := _merge_head(workspace)):
        lines &= _added_lines(workspace, base, paths, text, merged) or set()
    added = guards.in_code(paths[-1], text, lines)
    return [v for v in found if v in added or not applies_to(v.rule, paths[0])]


def _merge_head(workspace: Workspace) -> str:
    checkout = workspace.location.checkout
    return small_text(checkout.git_dir / "MERGE_HEAD").partition("\n")[0] if checkout else ""


def is_within(path: str, folders: Sequence[str]) -> bool:
    return not folders or any(f == "." or f"{path}/".startswith(f"{f}/") for f in folders)


def _git(workspace: Workspace, *arguments: str) -> bytes:
    # During `git commit -a`, what is staged lives in an index that only this variable names.
    index = os.environ.get("GIT_INDEX_FILE")
    environment = {"GIT_INDEX_FILE": os.path.abspath(index)} if index else {}
    return run_git(workspace.folder, *arguments, environment=environment, timeout=120)


def project_files(workspace: Workspace) -> Iterator[str]:
    if workspace.location.checkout:
        listed = _git(workspace, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
        yield from sorted(set(split_paths(listed)))
        return
    for folder, subfolders, names in os.walk(workspace.folder):
        subfolders[:] = sorted(s for s in subfolders if s[0] != "." and s not in _NOT_SOURCE)
        yield from (Path(folder, n).relative_to(workspace.folder).as_posix() for n in sorted(names))


def _fork_point(workspace: Workspace, revision: str) -> str:
    """What others did on that branch meanwhile is not this change's doing."""
    try:
        return _git(workspace, "merge-base", "--end-of-options", revision, "HEAD").decode().strip()
    except GitError as error:
        raise InvalidInputError(f"{revision!r} is not a revision related to HEAD") from error


def _changes(workspace: Workspace, base: str, *against: str) -> Iterator[tuple[list[str], bool]]:
    """Each change's path (both, for a rename), and whether the file was deleted."""
    fields = iter(split_paths(_git(workspace, *_DIFF, "--name-status", "-z", base, *against)))
    for status in fields:
        yield [next(fields) for _ in range(2 if status[0] in "RC" else 1)], status == "D"
    if base != "--cached":
        untracked = _git(workspace, "ls-files", "-z", "--others", "--exclude-standard")
        yield from (([path], False) for path in split_paths(untracked))


def _added_lines(
    workspace: Workspace, base: str, paths: list[str], text: str, *against: str
) -> set[int] | None:
    """None where git has no lines to show, as for an untracked file: all of it is then new."""
    diff = _git(
        workspace, *_DIFF, "--unified=0", "--inter-hunk-context=0", base, *against, "--", *paths
    )
    if not diff:
        return None
    if b"\nBinary files " in diff:  # To git, UTF-16 is binary.
        revision = "HEAD" if base == "--cached" else base
        return added_lines(_stored_text(workspace, paths[0], revision), text)
    hunks = re.findall(rb"(?m)^@@ -\S+ \+(\d+)(?:,(\d+))?", diff)
    return {int(first) + n for first, count in hunks for n in range(int(count or 1))}


def _stored_text(workspace: Workspace, path: str, revision: str = "") -> str:
    """The file in a revision, or else as it is staged."""
    with suppress(GitError):  # A submodule is not a blob.
        return _as_text(_git(workspace, "cat-file", "blob", f"{revision}:./{path}"))
    return ""


def working_text(file: Path) -> str:
    with suppress(OSError):
        if file.is_file() and not file.is_symlink() and file.stat().st_size <= MAX_FILE_BYTES:
            return _as_text(file.read_bytes())
    return ""


def _as_text(data: bytes) -> str:
    return "" if is_binary(data) or len(data) > MAX_FILE_BYTES else decode(data, lenient=True)
