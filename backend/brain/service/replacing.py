"""Replacing a note's text without losing what someone else wrote since it was read."""

from pathlib import Path
from typing import NamedTuple

from brain.errors import InvalidInputError, StoreError
from brain.files import read_if_present, write_atomically, write_if_unchanged
from brain.memory.markdown import parse, render
from brain.memory.merge import as_proposal, merge, merge_lines
from brain.memory.model import Memory
from brain.memory.sanitize import check_size, find_secrets_in_note
from brain.service import safekeeping
from brain.service.drafts import Draft, as_successor
from brain.service.hand_edits import commit_hand_edits
from brain.state.journal import BY_HAND, digest_of
from brain.store.folder import Store
from brain.store.notes import read_text
from brain.workspace import Workspace

_MAX_TRIES = 5


class Replaced(NamedTuple):
    """`rival` is a new file in the inbox, with the other edit, where the two collided."""

    memory: Memory
    text: str
    rival: Path | None


def replace_note(
    workspace: Workspace, store: Store, current: Memory, draft: Draft, base: str
) -> Replaced:
    """Write `draft`, which is an edit of the text `base`, as the next version of `current`.

    Editors take no lock, so the file is compared once more just before it is replaced.
    """
    path = Path(current.path)
    for _ in range(_MAX_TRIES):
        seen = read_if_present(path)
        found = read_text(path)
        memory, text, rival = as_successor(draft.memory, current), draft.text, None
        if found != base:
            memory, text, rival = _merged(store, current, render(memory, text), found, base)
        text = render(memory, text)
        check_size(len(text.encode()))
        if store.is_team and found != base:
            safekeeping.keep(workspace, store, [path], BY_HAND)
        commit_hand_edits(store, [path])
        if write_if_unchanged(path, text.encode(), seen):
            return Replaced(memory, text, rival)
    raise StoreError(f"{path} keeps changing, so it was not updated; try again")


def _merged(store: Store, current: Memory, edit: str, found: str, base: str) -> Replaced:
    if find_secrets_in_note(found):
        raise InvalidInputError("it holds what looks like a secret; remove that first")
    text, other = merge(base, edit, found, merge_lines)
    version = max(current.version, parse(found, current.name)[0].version)
    memory = as_successor(parse(text, current.own_name)[0], current._replace(version=version))
    if other is None:
        return Replaced(memory, text, None)
    name = f"{current.own_name[:50]}-conflict-{digest_of(other)[:7]}"
    rival = store.path_for(name, "inbox")
    write_atomically(rival, as_proposal(other, name, memory).encode())
    return Replaced(memory, text, rival)
