"""Refusing a store's `.git` that would have git run a program or reach outside the store.

A clone never brings a `.git` along, but a copied folder or an archive does.
"""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from brain.store.git.checkout import Checkout, find_checkout, small_text
from brain.store.git.running import GitError

# Git has no escapes in the names of sections and keys, so no spelling gets past this. The settings
# that a command line can switch off are in repository.py, and those of the network in
# sync/remote.py.
_UNSAFE_SETTING = re.compile(
    r"\[\s*(filter|hook|include|includeif)\b"
    r"|(?:^|\])[ \t\r]*(worktree|partialclone|promisor|recentobjectshook|alternaterefscommand"
    r"|attributesfile|orderfile|template|file|ignorerevsfile)\b(?![\w-])(.*)",
    re.IGNORECASE | re.MULTILINE,
)
_POINTERS = ("commondir", "objects/info/alternates")
# Hooks are never run, and loose objects are too many to look at.
_NOT_ENTERED = re.compile("hooks|[0-9a-f]{2}")


def check_repository(root: Path) -> None:
    """Raises GitError, which says how to fix the problem."""
    if fault := next(_faults(root), None):
        raise GitError(f"git is not run in {root}, because {fault}")


def _faults(root: Path) -> Iterator[str]:
    marker = root / ".git"
    if root.is_symlink() or marker.is_symlink():
        yield "it or its .git is a symbolic link; to keep a store elsewhere, set MCP_BRAIN_DIR"
    if not marker.exists():
        return
    checkout = find_checkout(root)
    if marker.is_dir():
        pointers = (marker / name for name in _POINTERS if (marker / name).exists())
        for path in (*_links_and_pipes(marker), *pointers):
            yield f"{path.relative_to(root).as_posix()} may lead out of the store; remove it"
    elif not (checkout and checkout.top == root and _points_back(checkout)):
        yield "its .git is not a repository of its own; remove it"
    if checkout:
        for config in (checkout.common_dir / "config", checkout.git_dir / "config.worktree"):
            yield from _unsafe_settings(config, root)


def _points_back(checkout: Checkout) -> bool:
    """Whether git itself made it, as a linked worktree or a submodule of a repository."""
    top, git_dir, common_dir = checkout
    if git_dir.is_relative_to(top):
        return False
    if git_dir != common_dir:
        back = (git_dir / small_text(git_dir / "gitdir").strip()).resolve()
        return git_dir.parent.parent == common_dir and back == top.resolve() / ".git"
    named = re.search(r"(?m)^\s*worktree\s*=(.*)", small_text(git_dir / "config"))
    return ".git" in git_dir.parts and bool(named and _is_place(named[1], git_dir, top))


def _unsafe_settings(config: Path, root: Path) -> Iterator[str]:
    if config.exists() and config.stat().st_size and not small_text(config):
        yield f"{config} is too large to be checked"
    for section, key, value in _UNSAFE_SETTING.findall(small_text(config)):
        if not (key == "worktree" and _is_place(value.strip(" \t="), config.parent, root)):
            yield (
                f"`{section or key}` in {config} can run a program or point to another folder; "
                "remove it, or move it to your global git config"
            )


def _is_place(value: str, base: Path, place: Path) -> bool:
    is_plain = not re.search(r"""["\\#;\0]""", value)  # Git would read these another way.
    return is_plain and os.path.realpath(base / value.strip()) == os.path.realpath(place)


def _links_and_pipes(folder: Path) -> Iterator[Path]:
    pending = [str(folder)]
    while pending:
        parent = pending.pop()
        is_top = parent in (str(folder), str(folder / "objects"))
        with suppress(OSError), os.scandir(parent) as entries:
            for entry in entries:
                if entry.is_dir(follow_symlinks=False):
                    if not (is_top and _NOT_ENTERED.fullmatch(entry.name)):
                        pending.append(entry.path)
                elif not entry.is_file(follow_symlinks=False) and not _is_expected(entry.name):
                    yield Path(entry.path)


def _is_expected(name: str) -> bool:
    return name in ("hooks", "fsmonitor--daemon.ipc")
