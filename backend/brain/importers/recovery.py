"""Bringing back, from its mirror, what a fresh clone or a `git clean` has lost."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from brain.files import write_atomically
from brain.recall.owner_answers import changed_answers
from brain.recall.owner_profile import save_profile
from brain.service import Brain, Draft
from brain.service.committing import update_mirror
from brain.service.health import Finding
from brain.state.paths import mirrors_folder
from brain.store.git.running import GitError
from brain.store.layout import Layout
from brain.store.mirror import Mirror
from brain.store.notes import read_note, read_text
from brain.store.scan import scan


def count_lost(brain: Brain) -> int:
    """How many memories this project has had on this machine that its store lacks.

    Answers in the owner profile count as one.
    """
    lost: set[str] = set()
    has_lost_profile = False
    for mirror, copy in _copies(brain):
        lost |= {draft.memory.name for draft in _missing(brain, mirror, copy)}
        lost |= {path.stem for path in _missing_rejections(brain, copy)}
        has_lost_profile |= _has_better_profile(brain, copy)
    return len(lost) + (1 if has_lost_profile else 0)


def check_lost(brain: Brain) -> list[Finding]:
    """For `brain doctor`, since nothing else shows that a store is smaller than it was."""
    if not (count := count_lost(brain)):
        return []
    detail = f"this machine has a copy of memories that the project has lost: {count}"
    return [Finding("warning", "store", detail, "`brain init` brings them back.")]


def recover(brain: Brain) -> None:
    """Nothing that is in the store is overwritten."""
    for mirror, copy in _copies(brain):
        was_orphan = mirror.is_orphan
        if mirror.history.exists() and _adopt(brain, copy.root):
            brain.initialize()
        else:
            brain.save_all(_missing(brain, mirror, copy), "restore: from this machine's mirror")
            with brain.writing():
                for path in _missing_rejections(brain, copy):
                    write_atomically(brain.store.layout.rejected / path.name, path.read_bytes())
            if _has_better_profile(brain, copy):
                save_profile(brain, copy.profile.read_bytes(), "restore")
        with brain.writing():
            update_mirror(brain.workspace, brain.store)
        brain.index.sync()
        if was_orphan:
            mirror.close()


def _copies(brain: Brain) -> Iterator[tuple[Mirror, Layout]]:
    """The project's other mirrors, the most recently made first, each opened as a store."""
    location = brain.workspace.location
    found = sorted(mirrors_folder().glob("*/about.json"), key=lambda path: -path.stat().st_mtime)
    for mirror in (Mirror(path.parent) for path in found if not location.is_shared):
        is_ours = Path(mirror.about.get("id_file", "")).is_relative_to(brain.store.layout.local)
        if mirror.is_of_project(location) and (mirror.is_orphan or not is_ours):
            with suppress(GitError), _opened(mirror) as root:
                yield mirror, Layout(root, root)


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


def _missing(brain: Brain, mirror: Mirror, copy: Layout) -> list[Draft]:
    brain.refresh()
    drafts = []
    is_team, is_orphan = brain.store.is_team, mirror.is_orphan
    for area in copy.areas:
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
            drafts.append(Draft(memory._replace(path="", status=status), read_text(path)))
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
