"""Bringing a fetched commit into the store.

Git's own merge is not used, because it leaves markers and a half-done state when it is killed.
The merge is computed aside. Then the files are replaced one by one, and the branch moves last.
Whatever a crash leaves looks like hand edits that agree with the remote, and merges again.
"""

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from brain.errors import InvalidInputError, StoreError
from brain.files import read_if_present, remove, write_if_unchanged
from brain.memory.names import name_key
from brain.store.config import FORMAT_VERSION, parse_config
from brain.store.folder import Store
from brain.store.git.running import join_paths
from brain.store.layout import PROFILE_NAME
from brain.store.sync.merging import Merge
from brain.store.sync.objects import (
    FOLDERS,
    PLAIN_FILE,
    Entry,
    Objects,
    Tree,
    differences,
    is_hidden,
    is_note,
)

# What a sync commits besides the notes.
STORE_FILES = (PROFILE_NAME, "config.toml", "README.md")


class Received(NamedTuple):
    """The notes that changed here, and the copies that keep the other half of a conflict."""

    notes: list[str]
    conflicts: list[str]


def receive(store: Store, theirs: str) -> Received:
    """Make `theirs` part of the store's history. Hold the lock."""
    store.repository.check_idle()
    objects = Objects(store.repository)
    ours = objects.commit_at("HEAD")
    base = objects.merge_base(ours, theirs) if ours else None
    if base == theirs:
        return Received([], [])
    after = check_incoming(objects, theirs, is_known=base is not None)
    result, conflicts = theirs, []
    if ours and ours != base:
        merge = Merge(objects, base, ours, theirs)
        tree = objects.write_tree(theirs, after, merge.tree)
        result = objects.write_commit(tree, (ours, theirs), "sync: merge")
        after, conflicts = objects.tree(tree), merge.conflicts
    changed = check_out(store, objects, objects.tree(ours), after, conflicts)
    store.repository.git("update-ref", "-m", "sync", "HEAD", result, ours or "")
    return Received(list(filter(is_note, changed)), conflicts)


def check_incoming(objects: Objects, theirs: str, *, is_known: bool) -> Tree:
    """The commit's files. Raises StoreError unless they are a store that is safe to take."""
    tree = objects.tree(theirs)
    objects.check_paths(theirs)
    _check_is_store(objects, tree, is_known=is_known)
    return tree


def _check_is_store(objects: Objects, tree: Tree, *, is_known: bool) -> None:
    for path in tree:
        parts = path.lower().replace("\\", "/").split("/")
        if {"", ".", "..", ".git"} & set(parts) or Path(path).drive:
            raise StoreError(f"the remote holds {path[:100]!r}, which leads outside the store")
    config = tree.get("config.toml")
    try:
        found = parse_config(objects.read(config)).format if config and config.is_file else None
    except InvalidInputError as error:
        raise StoreError(f"cannot read the remote's config.toml: {error}") from error
    if found is not None and found > FORMAT_VERSION:
        raise StoreError(
            f"the remote has format {str(found)[:20]}, and this Brain writes format "
            f"{FORMAT_VERSION}; upgrade Brain to sync with it"
        )
    # Joining the project's own repository by mistake would push memories to its main branch.
    if not (is_known or found or any(map(is_note, tree))):
        for path in tree:
            if not (is_hidden(path) or path.upper().startswith(("README", "LICENSE"))):
                raise StoreError(
                    f"the remote holds {path[:100]!r} and no memories; "
                    "give the store a repository of its own"
                )


def check_out(
    store: Store, objects: Objects, before: Tree, after: Tree, conflicts: list[str]
) -> list[str]:
    """Bring the files and the index from `before` to `after`. Returns the paths touched."""
    changed = differences(before, after)
    wanted = {path: after[path] for path in changed if _belongs_on_disk(path, after.get(path))}
    objects.load(wanted.values())
    gone = [p for p in changed if p not in after and _belongs_on_disk(p, before[p])]
    # A note that became a link leaves, since nothing would ever bring it up to date.
    gone += [p for p in changed if p in after and p not in wanted and is_note(p) and p in before]

    seen = {path: read_if_present(store.root / path) for path in wanted}
    for path in _occupied(store, before, [*wanted, *gone]):
        data = objects.read(wanted[path]) if path in wanted else None
        if _holds(store.root / path, data):
            continue
        if is_note(path) or path in STORE_FILES:
            raise StoreError(
                f"{store.root / path} changed on the remote, and has changes here that cannot be "
                "committed; `brain doctor` says why"
            )
        wanted.pop(path, None)
        gone = [other for other in gone if other != path]

    # At every moment each text is in some file: copies come first, and old notes go last.
    _remove(store.root, [path for path in gone if not is_note(path)])
    for path in sorted(wanted, key=lambda path: (path not in conflicts, path in before)):
        file, data = store.root / path, objects.read(wanted[path])
        if not write_if_unchanged(file, data, seen[path], flush=path in before):
            raise StoreError(f"{file} was edited during the sync")
    written = {name_key(path): store.root / path for path in wanted}
    _remove(store.root, [p for p in gone if not _is_same(store.root / p, written.get(name_key(p)))])

    objects.stage(after, changed)
    # Git would otherwise take each file that we left out for a change to commit.
    if left_out := [path for path in changed if path in after and path not in wanted]:
        store.repository.git(
            "update-index", "--skip-worktree", "-z", "--stdin", stdin=join_paths(left_out)
        )
    # Until git has the new files' times, every status would read them all again.
    store.repository.git("update-index", "-q", "--refresh")
    return [*wanted, *gone]


def _belongs_on_disk(path: str, entry: Entry | None) -> bool:
    """Links, submodules, programs and other tools' hidden files stay in history alone."""
    if entry is None or is_hidden(path) or path in FOLDERS.values():
        return False
    return entry.is_file if is_note(path) or path in STORE_FILES else entry.mode == PLAIN_FILE


def _occupied(store: Store, before: Tree, paths: list[str]) -> list[str]:
    """Those of `paths` where the disk has something that history does not, or leads elsewhere."""
    root = store.root
    uncommitted = store.repository.uncommitted()
    tracked = {name_key(path) for path, entry in before.items() if _belongs_on_disk(path, entry)}
    folders = {(root / path).parent for path in paths}
    linked = {f for f in folders if f.resolve() != root.resolve() / f.relative_to(root)}
    return [
        path
        for path in paths
        if (file := root / path) in uncommitted
        or file.parent in linked
        or (name_key(path) not in tracked and os.path.lexists(file))
    ]


def _holds(file: Path, data: bytes | None) -> bool:
    if data is None:
        return not os.path.lexists(file)
    return file.is_file() and not file.is_symlink() and file.read_bytes() == data


def _is_same(file: Path, other: Path | None) -> bool:
    """True for two spellings of one name on a disk that ignores case."""
    return other is not None and file.exists() and file.samefile(other)


def _remove(root: Path, paths: list[str]) -> None:
    for path in paths:
        with suppress(NotADirectoryError):
            remove(root / path)
