"""Keeping a team's uncommitted notes in the journal, and noticing when one vanishes.

An own store needs none of this: it commits every change to a repository that is ours.
"""

from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from brain.errors import BrainError, InvalidInputError
from brain.memory.encoding import decode
from brain.memory.sanitize import redact_note
from brain.state.journal import BY_HAND, Entry, Inspection, Journal, digest_of
from brain.state.log import log_failure
from brain.state.paths import mirrors_folder
from brain.store.folder import Store
from brain.store.git.running import GitError
from brain.store.git.team import TeamRepository
from brain.store.mirror import Mirror
from brain.store.notes import name_of, read_text
from brain.store.scan import is_text, scan, signature_of
from brain.workspace import Workspace

_LOCK_SECONDS = 2


def keep(workspace: Workspace, store: Store, paths: Collection[Path], subject: str) -> None:
    """Record the files at `paths` as they are now. One that is absent was removed on purpose."""
    journal = workspace.journal
    with _logging_failure(), journal.database.transaction():
        gone = {path for path in paths if not _record(journal, store, path, subject)}
        if gone:
            journal.settle([e for e in journal.uncommitted() if e.path in gone])


def set_aside(workspace: Workspace, store: Store, paths: Collection[Path]) -> None:
    """Record notes that are about to leave the store and its history."""
    journal = journal_of(workspace, store)
    for path in paths:
        _record(journal, store, path, "set aside by a sync")
    journal.settle([entry for entry in journal.uncommitted() if entry.path in paths])


def journal_of(workspace: Workspace, store: Store) -> Journal:
    if store.layout.personal:
        return Journal(workspace.journal.database, store.root, store.root)
    return workspace.journal


def inspect_if_changed(workspace: Workspace, store: Store) -> None:
    """For after the catalog was refreshed. A failure here must not stop a read or a save."""
    with _logging_failure():
        last = workspace.journal.last_inspection()
        is_watched = store.is_team or (last and workspace.journal.uncommitted())
        if is_watched and (last is None or last.revision != _revision(workspace)):
            with store.locked_if_free(_LOCK_SECONDS) as is_held:
                if is_held:
                    inspect(workspace, store)


def inspect(workspace: Workspace, store: Store) -> None:
    """Record hand edits, and find out what became of the notes that were recorded before."""
    journal, repository = workspace.journal, store.team_repository
    revision = _revision(workspace)
    if (last := journal.last_inspection()) is None:
        last = Inspection()
        _take_over_mirror(workspace, store)
    changed, tips, stash = _changed_notes(store, repository)
    present = changed | _private_notes(store)
    known = {entry.path: entry for entry in journal.uncommitted()}
    fresh = [p for p in present if p not in known or known[p].signature != signature_of(str(p))]
    by_git = repository.changed_by_operation(changed.intersection(fresh))
    with journal.database.transaction():
        for path in sorted(fresh):
            _record(journal, store, path, BY_HAND)
        if by_git:
            journal.settle([e for e in journal.uncommitted() if e.path in by_git])

    # Git empties the inbox whole, marker and all. One missing file was deleted by a person.
    inbox = str(signature_of(str(store.layout.team_marker)))
    left = [entry for path, entry in known.items() if path not in present]
    if inbox == last.inbox:
        journal.settle([entry for entry in left if store.layout.is_local(entry.path)])
        left = [entry for entry in left if not store.layout.is_local(entry.path)]
    missing = _still_missing(journal, repository, left, last.tips.split())
    # A running hook or rebase takes files away, and brings them back. So look again later.
    if missing and repository.is_git_running():
        return
    for entry in missing:
        base = _text_at(repository, last.tips.partition(" ")[0], entry.path)
        journal.note_vanished(entry, base, is_stashed=stash not in ("", last.stash))
    journal.note_inspection(Inspection(revision, tips, stash, inbox))


def _still_missing(
    journal: Journal, repository: TeamRepository, left: list[Entry], tips: list[str]
) -> list[Entry]:
    """Settle what was moved or committed, and what has come back. Returns the rest of `left`."""
    if not (entries := [*left, *journal.vanished()]):
        return []
    elsewhere = {entry.digest for entry in journal.uncommitted() if entry not in left}
    found = [e for e in entries if e.digest in elsewhere or e.digest == digest_at(e.path)]
    missing = [entry for entry in left if entry not in found]
    committed = repository.committed_here_since(tips) if missing else set()
    journal.settle([*found, *(entry for entry in missing if entry.path in committed)])
    return [entry for entry in missing if entry.path not in committed]


def _text_at(repository: TeamRepository, commit: str, path: Path) -> str:
    """Empty where the commit has no such file."""
    with suppress(GitError, InvalidInputError):
        if commit and path.is_relative_to(repository.root):
            return decode(repository.read(commit, path))
    return ""


def digest_at(path: Path) -> str:
    """What the journal would record for the file. Empty where there is none to be read."""
    try:
        return digest_of(redact_note(read_text(path)).text)
    except InvalidInputError:
        return ""


def _record(journal: Journal, store: Store, path: Path, subject: str) -> bool:
    """Returns whether there was a note to record."""
    area = store.area_of(path)
    if (area is None and path != store.profile) or not is_text(str(path)):
        return False
    signature = signature_of(str(path))
    try:
        text = redact_note(read_text(path)).text
    except InvalidInputError:
        return False
    name = name_of(path, area.folder) if area else ""
    journal.add(path, name, subject, text, signature)
    return True


def _changed_notes(store: Store, repository: TeamRepository) -> tuple[set[Path], str, str]:
    """The notes that differ from HEAD, the commits that the branches are at, and the stash's."""
    if not store.is_team:
        return set(), "", ""
    with suppress(GitError):
        if repository.exists:
            changed = {path for path in repository.uncommitted() if store.is_note(path)}
            return (
                set(filter(Path.is_file, changed)),
                " ".join(repository.tips()),
                repository.stash(),
            )
    # With no git to ask, any of them may be uncommitted.
    return {Path(path) for area in store.areas for path, _ in scan(area.folder)}, "", ""


def _private_notes(store: Store) -> set[Path]:
    if not store.is_team:
        return set()
    folders = (store.folder("inbox"), store.layout.rejected)
    found = {Path(path) for folder in folders for path, _ in scan(folder)}
    return found | {store.profile} if store.profile.is_file() else found


def _take_over_mirror(workspace: Workspace, store: Store) -> None:
    """Format 1 kept only the latest text of each uncommitted note, in a mirror."""
    if mirror := Mirror.of_team(store, mirrors_folder()):
        for copy in sorted(mirror.files.rglob("*.md")):
            relative = copy.relative_to(mirror.files)
            is_local = store.layout.is_local(store.layout.local / relative)
            path = (store.layout.local if is_local else store.root) / relative
            name = "" if path == store.profile else name_of(copy, mirror.files / relative.parts[0])
            with suppress(InvalidInputError):
                workspace.journal.add(path, name, BY_HAND, read_text(copy), None)
        mirror.close()


def _revision(workspace: Workspace) -> str:
    return "{} {}".format(*workspace.catalog.revision())


@contextmanager
def _logging_failure() -> Iterator[None]:
    try:
        yield
    except (BrainError, OSError) as error:
        log_failure("keeping uncommitted notes", error)
