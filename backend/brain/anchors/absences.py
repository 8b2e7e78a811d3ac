"""The anchors whose code this user has confirmed to be missing from a branch."""

from contextlib import suppress
from functools import cached_property

from brain.errors import StoreError
from brain.store.git.checkout import small_text
from brain.workspace import Workspace


class Absences:
    """Those of the branch that is checked out. They are per user, so no note changes."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def includes(self, name: str, anchor: str) -> bool:
        return _entry(name, anchor) in self._entries

    def add(self, name: str, anchor: str) -> None:
        self._entries.add(_entry(name, anchor))
        self._save()

    def discard(self, name: str, anchor: str) -> None:
        if self.includes(name, anchor):
            self._entries.remove(_entry(name, anchor))
            with suppress(StoreError):  # The next check tries again.
                self._save()

    def _save(self) -> None:
        self._workspace.records.set(self._key, "\n".join(sorted(self._entries)) or None)

    @cached_property
    def _entries(self) -> set[str]:
        with suppress(StoreError):
            return set(filter(None, (self._workspace.records.get(self._key) or "").split("\n")))
        return set()

    @cached_property
    def _key(self) -> str:
        checkout = self._workspace.location.checkout
        head = small_text(checkout.git_dir / "HEAD").strip() if checkout else ""
        return f"absent anchors {head}"


def _entry(name: str, anchor: str) -> str:
    return f"{name}\t{anchor}"
