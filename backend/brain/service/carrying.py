"""A save's part in carrying a team's unmerged rules from branch to branch."""

from pathlib import Path

from brain.files import move, write_atomically
from brain.store.carried import Carried
from brain.store.folder import Store


def follow_save(carried: Carried, store: Store, changed: list[Path]) -> tuple[list[Path], str]:
    """Bring the copies and this branch's files into step after a change to either.

    Returns every path that has now changed, and what the author should know.
    """
    paths, notice = list(changed), ""
    for copy in filter(carried.holds, changed):
        note = carried.original_of(copy)
        if not note.is_file():
            notice = notice or _elsewhere(carried.branch_of(copy))
        elif copy.exists():
            write_atomically(note, copy.read_bytes())
            paths.append(note)
        else:
            # The older text, which the copy hid, must not come back into force.
            archived = store.moved(note, store.folder("archived"))
            move(note, archived)
            paths += [note, archived]
    for note in list(paths):
        if its_copy := carried.follow_save(note):
            paths.append(its_copy)
    return paths, notice


def _elsewhere(branch: str) -> str:
    where = f"the branch {branch}" if branch else "another branch"
    return f"It was saved on {where}, which still has it as it was; change it there before merging."
