"""One user's copies of the team rules that they saved, and that have not been merged yet.

A team's rule is committed on one branch. Its copy, in git's own folder, is served on the others:
every worktree sees it, and no checkout, clean or merge does. Hooks import this module.
"""

import json
import os
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from brain.errors import InvalidInputError, StoreError
from brain.files import read_if_present, remove, write_atomically
from brain.memory.encoding import decode
from brain.store.git.checkout import Checkout, current_branch
from brain.store.layout import Layout
from brain.store.overlay import signatures
from brain.store.scan import Area, scan

_CHECKOUT_SECONDS = 0.05


class Label(NamedTuple):
    """Where a copy came from. It is kept beside the copy.

    `branch` is the ref that the rule was saved on. `text` is what its file held there, and
    `commit` the last one to change it. `tips` are the default branch's commits from before the
    save. `refs_seen` changes when a branch moves, which spares asking git on every read.
    """

    branch: str
    text: str
    commit: str
    tips: list[str]
    refs_seen: int = 0


class Carried:
    def __init__(self, layout: Layout, checkout: Checkout) -> None:
        self._layout = layout
        self._checkout = checkout
        self._notes = layout.folder("active")
        # One repository may hold several projects.
        project = layout.root.parent.relative_to(checkout.top).parts
        self.folder = checkout.common_dir / "brain" / "-".join(["carried", *project])

    @property
    def area(self) -> Area:
        return Area(self.folder, "active", copy_of=self._notes)

    def holds(self, path: Path) -> bool:
        return path.is_relative_to(self.folder)

    def original_of(self, copy: Path) -> Path:
        """Where this branch has the rule, or would have it."""
        return self._notes / copy.relative_to(self.folder)

    def branch_of(self, copy: Path) -> str:
        label = self._label(copy)
        return label.branch.removeprefix("refs/heads/") if label else ""

    def follow_save(self, note: Path) -> Path | None:
        """Carry a note that was just saved here if it is a rule, or else drop its copy.

        Returns the copy's path.
        """
        from brain.store.git import branches

        if not note.is_relative_to(self._notes):
            return None
        copy, text = self.folder / note.relative_to(self._notes), _text_of(note)
        if not _is_rule(text):
            self._drop(copy)
            return copy
        top, branch = self._checkout.top, current_branch(self._checkout)
        tips = list(branches.default_tips(top).values())
        self._keep(copy, Label(branch, text, branches.last_change(top, ["HEAD"], note), tips))
        return copy

    def review(self) -> None:
        """Drop the copies that were merged, and follow what was done to the others' files."""
        for path, _ in list(scan(self.folder)):
            with suppress(StoreError, OSError):  # A full disk must not stop a read.
                self._review(Path(path))

    def _review(self, copy: Path) -> None:
        label = self._label(copy)
        if label is None or not self._layout.is_team:
            self._drop(copy)
            return
        note, refs_seen = self.original_of(copy), self._refs_signature(label)
        is_home = bool(label.branch) and label.branch == current_branch(self._checkout)
        text = _text_of(note) if is_home else label.text
        if text != label.text and self._is_leaving(label.branch):
            return
        if refs_seen != label.refs_seen:
            from brain.store.git import branches

            top = self._checkout.top
            defaults = [ref for ref in branches.default_tips(top) if ref != label.branch]
            if branches.last_change(top, defaults, note, since=label.tips):
                self._drop(copy)
                return
            commit = branches.last_change(top, [label.branch], note) if label.branch else ""
            if commit not in ("", label.commit) and not is_home:
                text = branches.text_at(top, commit, note)
            label = label._replace(commit=commit, refs_seen=refs_seen)
            self._write_label(copy, label)
        if text != label.text and _is_rule(text):
            self._keep(copy, label._replace(text=text))
        elif text != label.text and "<<<<<<< " not in text:
            self._drop(copy)

    def _is_leaving(self, branch: str) -> bool:
        """A checkout changes the files first, and HEAD a moment after it unlocks the index."""
        if (self._checkout.git_dir / "index.lock").exists():
            return True
        time.sleep(_CHECKOUT_SECONDS)
        return current_branch(self._checkout) != branch

    def _refs_signature(self, label: Label) -> int:
        """Git moves a branch by renaming a file, which changes its folder."""
        git_dir = self._checkout.common_dir
        names = ("packed-refs", "reftable", "refs/heads", label.branch or "refs/heads")
        places = [*(git_dir / name for name in names), *git_dir.glob("refs/remotes/*")]
        return hash(tuple(mark or 0 for mark in signatures(map(str, sorted(places))).values()))

    def _keep(self, copy: Path, label: Label) -> None:
        self._write_label(copy, label)
        write_atomically(copy, label.text.encode())

    def _drop(self, copy: Path) -> None:
        remove(copy)
        remove(_label_file(copy))

    def _label(self, copy: Path) -> Label | None:
        try:
            return Label(*json.loads(read_if_present(_label_file(copy)) or b""))
        except (ValueError, TypeError):
            return None

    def _write_label(self, copy: Path, label: Label) -> None:
        write_atomically(_label_file(copy), json.dumps(label).encode())


def _label_file(copy: Path) -> Path:
    return copy.with_name(f".{copy.name}.json")


def _text_of(note: Path) -> str:
    """Empty if there is none to read."""
    with suppress(OSError, InvalidInputError):
        if not os.path.islink(note):
            return decode(note.read_bytes())
    return ""


def _is_rule(text: str) -> bool:
    """An imported rule follows its rule file, which belongs to the branch."""
    from brain.memory.markdown import parse  # Slow to import, and needed only after a change.

    memory, problems = parse(text, "")
    is_readable = not any(problem.blocking for problem in problems)
    return is_readable and bool(memory.kind == "dont" or memory.guard) and not memory.imported_from
