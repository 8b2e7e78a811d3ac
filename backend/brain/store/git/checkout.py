"""Finding a working tree and its settings in git's own files, since hooks cannot wait for git."""

import os
import re
from pathlib import Path
from typing import NamedTuple

_MAX_BYTES = 1_000_000


class Checkout(NamedTuple):
    """A git working tree. `main` differs from `top` in a linked worktree."""

    top: Path
    git_dir: Path
    common_dir: Path

    @property
    def main(self) -> Path:
        if self.git_dir == self.common_dir:
            return self.top
        if self.common_dir.name == ".git":
            return self.common_dir.parent
        # A submodule's repository lies elsewhere, and names its checkout. A bare one has none.
        named = _setting(self.common_dir, "core", "worktree")
        return (self.common_dir / named).resolve() if named else self.top


def find_checkout(start: Path) -> Checkout | None:
    for folder in (start, *start.parents):
        marker = folder / ".git"
        if marker.is_dir():
            return Checkout(folder, marker, marker)
        if git_dir := _follow(marker, prefix="gitdir:"):
            return Checkout(folder, git_dir, _follow(git_dir / "commondir") or git_dir)
    return None


def current_branch(checkout: Checkout) -> str:
    """Such as "refs/heads/main". Empty when HEAD is detached, or is not kept in a file."""
    _, _, ref = small_text(checkout.git_dir / "HEAD").strip().partition("ref: ")
    return "" if ref.endswith("/.invalid") else ref


def origin_url(git_dir: Path) -> str:
    """The address of a repository's `origin`, or nothing."""
    return _setting(git_dir, 'remote "origin"', "url")


def plain_address(address: str) -> str:
    """One spelling for a repository's address, whatever the protocol, and with no credentials."""
    if os.path.isabs(address := address.removeprefix("file://")):
        address = os.path.realpath(address)
    else:
        address = re.sub(r"^(\w+://)?([^/]*@)?", "", address).replace(":", "/", 1).lower()
    return re.sub(r"[\\/]?(\.git)?[\\/]*$", "", address, count=1)


def _setting(git_dir: Path, section: str, key: str) -> str:
    config = small_text(git_dir / "config")
    found = re.search(rf'(?m)^\[{section}\][^\[]*?^\s*{key}\s*=\s*"?(.+?)"?\s*$', config)
    return found[1].replace("\\\\", "\\") if found else ""


def small_text(path: Path) -> str:
    """One of git's own files. Empty for what is missing, huge, or a pipe that would never end."""
    try:
        is_small = path.is_file() and path.stat().st_size <= _MAX_BYTES
        return path.read_bytes().decode(errors="replace") if is_small else ""
    except OSError:
        return ""


def _follow(pointer: Path, prefix: str = "") -> Path | None:
    target = small_text(pointer).removeprefix(prefix).strip()
    is_path = target and "\0" not in target
    return Path(os.path.realpath(pointer.parent / target)) if is_path else None
