"""A memory's past versions, and bringing one back."""

from difflib import unified_diff
from pathlib import Path
from typing import NamedTuple

from brain.errors import BrainError, InvalidInputError, NotFoundError
from brain.memory.encoding import decode
from brain.memory.markdown import parse
from brain.memory.names import check_name, name_fault
from brain.memory.secrets import redact
from brain.service.drafts import Draft, Saved
from brain.service.hand_edits import commit_hand_edits
from brain.service.writing import Brain


class Version(NamedTuple):
    """One commit of a memory. `text` is empty where the commit deleted the file."""

    version: int
    commit: str
    date: str
    author: str
    subject: str
    text: str
    diff: str


def history(brain: Brain, name: str) -> list[Version]:
    """Newest first. It also finds a memory that was forgotten, or whose file was deleted."""
    brain.refresh()
    memory = brain.catalog.named(name) or brain.catalog.named(name, archived=True)
    name = memory.own_name if memory else check_name(name)
    store = brain.store_of(memory) if memory else brain.store
    earlier = [a for a in memory.aliases if not name_fault(a)] if memory else []
    names = [name, *(alias for alias in earlier if not brain.catalog.is_taken(alias))]
    paths = {store.path_for(n, area.status) for n in names for area in store.areas}
    paths |= {Path(memory.path)} if memory else set()
    if store.repository.exists:
        with store.locked():
            commit_hand_edits(store, paths)
    versions: list[Version] = []
    committed = store.repository.versions(store.with_history(paths))
    for commit, date, author, subject, data in reversed(committed):
        before = versions[-1].text if versions else ""
        text = _readable(data)
        lines = unified_diff(before.splitlines(), text.splitlines(), lineterm="")
        diff = "\n".join(list(lines)[2:])
        number = parse(text or before, name)[0].version
        versions.append(Version(number, commit, date, author, subject, text, diff))
    if not versions and not memory:
        raise NotFoundError(f"no memory is named {name!r}, and none ever was")
    return versions[::-1]


def restore(brain: Brain, name: str, version: str | None = None) -> Saved:
    """Bring back a forgotten memory or, given its number or its commit, an old version."""
    brain.refresh()
    is_present = brain.catalog.named(name) is not None
    is_archived = brain.catalog.named(name, archived=True) is not None
    if version is None and is_archived:
        return brain.unarchive(name)
    if version is None and is_present:
        raise InvalidInputError(f"{name!r} is not forgotten; name the version to go back to")
    text = _text_of(history(brain, name), name, version)
    if not (is_present or is_archived):
        (result,) = brain.save_all([Draft(parse(text, name)[0], text)], f"restore: {name}")
        if isinstance(result, BrainError):
            raise result
        return result
    if not is_present:
        brain.unarchive(name)
    else:
        memory = brain.get(name)
        if brain.is_teams(memory) and brain.store.repository.uncommitted([Path(memory.path)]):
            raise InvalidInputError(f"{memory.path} has uncommitted changes; commit them first")
    return brain.rewrite(name, text, "restore")


def _text_of(versions: list[Version], name: str, wanted: str | None) -> str:
    readable = [version for version in versions if version.text]
    # A hand edit keeps its number, so a number means the text that first carried it.
    numbered = [version for version in readable if str(version.version) == wanted]
    while len(numbered) > 1 and readable.index(numbered[1]) == readable.index(numbered[0]) + 1:
        numbered.pop(0)
    by_commit = [v for v in readable if wanted and len(wanted) > 3 and v.commit.startswith(wanted)]
    if found := (readable if wanted is None else numbered or by_commit):
        return found[0].text
    raise NotFoundError(f"{name!r} has no version {wanted}; `brain history` lists them")


def _readable(data: bytes | None) -> str:
    try:
        return redact(decode(data or b"")).text
    except InvalidInputError:
        return ""
