"""Committing what people changed in the store with their own tools."""

from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from brain.store.folder import Store
from brain.store.git.running import GitError

_MAX_SEPARATE_COMMITS = 20


def commit_hand_edits(store: Store, paths: Collection[Path]) -> None:
    """Keep pending edits to `paths` as versions of their own, before we write over them."""
    if paths and not store.is_team:
        with suppress(GitError):
            few = paths if len(paths) <= _MAX_SEPARATE_COMMITS else ()
            _commit(store, store.repository.uncommitted(few))


def commit_all_hand_edits(store: Store) -> None:
    """Commit every changed note. Raises GitError when that has to wait. Hold the lock."""
    _commit(store, store.repository.uncommitted())


def _commit(store: Store, changes: dict[Path, str]) -> None:
    by_name: dict[str, dict[Path, str]] = {}
    for path, verb in changes.items():
        if store.is_note(path):
            by_name.setdefault(path.stem, {})[path] = verb
    if len(by_name) > _MAX_SEPARATE_COMMITS:
        paths = [path for files in by_name.values() for path in files]
        store.commit(paths, f"update: {len(by_name)} memories")
        return
    for name, files in by_name.items():
        store.commit(files, f"{_verb(store, files)}: {name}")


def _verb(store: Store, files: dict[Path, str]) -> str:
    """What happened to a memory, of which a move leaves two changed paths."""
    if len(files) == 1:
        return next(iter(files.values()))
    archive = store.folder("archived")
    in_archive = [verb for path, verb in files.items() if path.is_relative_to(archive)]
    if not in_archive:
        return "update"
    return "restore" if in_archive[0] == "forget" else "forget"
