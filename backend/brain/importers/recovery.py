"""Bringing back, from a mirror or a journal, what a fresh clone or a `git clean` has lost."""

import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from brain.files import write_atomically
from brain.recall.owner_answers import changed_answers
from brain.recall.owner_profile import save_profile
from brain.service import Brain, Draft
from brain.service.committing import update_mirror
from brain.service.health import Finding
from brain.state.identity import Identities, Identity
from brain.state.journal import Entry, Journal
from brain.state.paths import data_folder, mirrors_folder
from brain.store.git.running import GitError
from brain.store.layout import Layout
from brain.store.location import STORE_FOLDER, Location
from brain.store.mirror import Mirror
from brain.store.notes import read_note, read_text
from brain.store.scan import scan


class _Copy(NamedTuple):
    """Notes that this machine has kept, laid out as a store.

    `close` stops it being offered again. It is None while the copy's own store still exists.
    """

    layout: Layout
    close: Callable[[], object] | None


def count_lost(brain: Brain) -> int:
    """How many memories this project has had on this machine that its store lacks.

    Answers in the owner profile count as one.
    """
    lost: set[str] = set()
    has_lost_profile = False
    for copy in _copies(brain):
        lost |= {draft.memory.name for draft in _missing(brain, copy)}
        lost |= {path.stem for path in _missing_rejections(brain, copy.layout)}
        has_lost_profile |= _has_better_profile(brain, copy.layout)
    return len(lost) + (1 if has_lost_profile else 0)


def check_lost(brain: Brain) -> list[Finding]:
    """For `brain doctor`, since nothing else shows that a store is smaller than it was."""
    if not (count := count_lost(brain)):
        return []
    detail = f"this machine has a copy of memories that the project has lost: {count}"
    return [Finding("warning", "store", detail, "`brain init` brings them back.")]


def recover(brain: Brain) -> None:
    """Nothing that is in the store is overwritten."""
    for copy in _copies(brain):
        layout = copy.layout
        if (layout.root / ".git").is_dir() and _adopt(brain, layout.root):
            brain.initialize()
        else:
            brain.save_all(_missing(brain, copy), "restore: from this machine's copy")
            with brain.writing():
                for path in _missing_rejections(brain, layout):
                    write_atomically(brain.store.layout.rejected / path.name, path.read_bytes())
            if _has_better_profile(brain, layout):
                save_profile(brain, layout.profile.read_bytes(), "restore")
        with brain.writing():
            update_mirror(brain.workspace, brain.store)
        brain.index.sync()
        if copy.close:
            copy.close()


def _copies(brain: Brain) -> Iterator[_Copy]:
    if not brain.workspace.location.is_shared:
        brain.refresh()
        yield from _mirrors(brain)
        yield from _journals(brain)


def _mirrors(brain: Brain) -> Iterator[_Copy]:
    """The project's other mirrors, the most recently made first."""
    workspace = brain.workspace
    found = sorted(mirrors_folder().glob("*/about.json"), key=lambda path: -path.stat().st_mtime)
    for mirror in (Mirror(path.parent) for path in found):
        is_related = mirror.is_of_project(workspace.location, workspace.project_id)
        if is_related and not mirror.is_of(brain.store):
            with suppress(GitError), _opened(mirror) as root:
                yield _Copy(Layout(root, root), mirror.close if mirror.is_orphan else None)


def _journals(brain: Brain) -> Iterator[_Copy]:
    """What has vanished here, and what the project's other clones have not committed."""
    workspace, journal = brain.workspace, brain.workspace.journal
    # An edit of a note that is still there is for `brain restore`, which can put it in place.
    gone = [
        e for e in journal.vanished() if workspace.layout.is_local(e.path) or not e.path.exists()
    ]
    yield from _laid_out(journal, gone, workspace.layout, is_orphan=True)
    for other in Identities(workspace.state).all() if journal.exists else ():
        if other.id != workspace.project_id and _is_clone(other, workspace.location):
            store = Path(other.folder, STORE_FOLDER)
            theirs = Journal(journal.database, store, store)
            entries = [*theirs.vanished(), *theirs.uncommitted()]
            is_orphan = not (store.is_absolute() and store.exists())
            yield from _laid_out(theirs, entries, Layout(store, store), is_orphan=is_orphan)


def _is_clone(other: Identity, location: Location) -> bool:
    """Whether it has the same origin, is our origin, or once was where we are."""
    if (origin := location.origin) and origin in (other.origin, f"{other.folder}#."):
        return True
    was_here = other.id_file == str(location.id_file) and not os.path.isabs(other.folder)
    return was_here and not (origin and other.origin)


def _laid_out(
    journal: Journal, entries: list[Entry], source: Layout, *, is_orphan: bool
) -> Iterator[_Copy]:
    if not entries:
        return
    with tempfile.TemporaryDirectory(dir=data_folder()) as folder:
        for entry in entries:
            base = (
                source.local if entry.path.is_relative_to(source.folder("inbox")) else source.root
            )
            write_atomically(Path(folder) / entry.path.relative_to(base), entry.text.encode())
        close = partial(journal.settle, entries) if is_orphan else None
        yield _Copy(Layout(Path(folder), Path(folder)), close)


@contextmanager
def _opened(mirror: Mirror) -> Iterator[Path]:
    if not mirror.history.exists():
        yield mirror.files
        return
    with tempfile.TemporaryDirectory(dir=mirror.folder) as folder:
        mirror.clone_to(Path(folder, "store"))
        yield Path(folder, "store")


def _adopt(brain: Brain, clone: Path) -> bool:
    """Where there is no store yet, the clone becomes it, and so the history comes back too."""
    with brain.mutex, brain.store.locked():
        if brain.store.exists:
            return False
        shutil.move(clone, brain.store.root)
        brain.store.start_own_repository()
    return True


def _missing(brain: Brain, copy: _Copy) -> list[Draft]:
    brain.refresh()
    drafts = []
    is_team, is_orphan = brain.store.is_team, copy.close is not None
    for area in copy.layout.areas:
        # In a team, saving to the archive or to knowledge/ would publish.
        if is_team and area.status == "archived":
            continue
        for path in sorted(Path(path) for path, _ in scan(area.folder)):
            if (memory := read_note(path, area).memory) is None:
                continue
            found = (brain.catalog.named(memory.name, archived=old) for old in (False, True))
            texts = [(m.description, m.content) for m in found if m and not m.personal]
            # A clone that still exists has lost nothing, and may simply be behind.
            if texts and (not is_orphan or (memory.description, memory.content) in texts):
                continue
            status = "inbox" if is_team else memory.status
            place = brain.store.folder(status) / path.relative_to(area.folder)
            memory = memory._replace(path="" if place.exists() else str(place), status=status)
            drafts.append(Draft(memory, read_text(path)))
    return drafts


def _missing_rejections(brain: Brain, copy: Layout) -> list[Path]:
    """A team gets back what was forgotten in its private archive, which git does not see."""
    if not brain.store.is_team:
        return []
    brain.refresh()
    archives = (area for area in copy.areas if area.status == "archived")
    return [
        Path(path)
        for area in archives
        for path, _ in scan(area.folder)
        if (memory := read_note(Path(path), area).memory)
        and not any(brain.catalog.named(memory.name, archived=old) for old in (False, True))
    ]


def _has_better_profile(brain: Brain, copy: Layout) -> bool:
    return bool(changed_answers(copy.local)) and not changed_answers(brain.store.layout.local)
