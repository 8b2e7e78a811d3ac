"""What the project's branches hold, asked quickly enough for a hook."""

from collections.abc import Collection
from pathlib import Path

from brain.memory.encoding import decode
from brain.store.git.quick import ask_git

_SECONDS = 3
_USUAL_DEFAULTS = ("main", "master", "trunk", "develop")


def default_tips(top: Path) -> dict[str, str]:
    """The commit of each ref that stands for the default branch, here and on the remotes."""
    fields = "--format=%(refname) %(objectname) %(symref)"
    listed = ask_git(top, "for-each-ref", fields, "refs/heads", "refs/remotes", timeout=_SECONDS)
    rows = [line.split(" ") for line in listed.decode(errors="replace").splitlines()]
    named = [_branch_name(target) for ref, _, target in rows if ref.endswith("/HEAD") and target]
    for name in (*named, *_USUAL_DEFAULTS):
        if tips := {ref: commit for ref, commit, _ in rows if _branch_name(ref) == name}:
            return tips
    return {}


def last_change(top: Path, refs: Collection[str], file: Path, since: Collection[str] = ()) -> str:
    """The newest commit of `refs` that changes `file` and is not part of `since`, or nothing."""
    if not refs:
        return ""
    revisions = (*refs, *(f"^{commit}" for commit in since))
    options = ("rev-list", "-1", "--ignore-missing", "--full-history", "--no-merges")
    path = file.relative_to(top).as_posix()
    return ask_git(top, *options, *revisions, "--", path, timeout=_SECONDS).decode().strip()


def text_at(top: Path, commit: str, file: Path) -> str:
    """Empty where the commit has no such file."""
    blob = f"{commit}:{file.relative_to(top).as_posix()}"
    return decode(ask_git(top, "cat-file", "blob", blob, timeout=_SECONDS), lenient=True)


def _branch_name(ref: str) -> str:
    return ref.split("/", 3 if ref.startswith("refs/remotes/") else 2)[-1]
