"""Merging two histories of a store into one tree. It never fails to, and never drops a text."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from brain.errors import InvalidInputError
from brain.memory.encoding import decode
from brain.memory.markdown import parse
from brain.memory.merge import as_proposal, merge
from brain.memory.model import Memory
from brain.memory.names import name_key
from brain.store.notes import name_of
from brain.store.sync.objects import FOLDERS, Entry, Objects, Tree, is_hidden, is_note

_OURS, _THEIRS = 1, 2  # Their places in `Sides`.


class File(NamedTuple):
    path: str
    entry: Entry

    @property
    def folder(self) -> str:
        return self.path.partition("/")[0]

    @property
    def name(self) -> str:
        return name_of(Path(self.path), Path(self.folder))

    @property
    def is_forgotten(self) -> bool:
        return self.folder == FOLDERS["archived"]


class Sides(NamedTuple):
    """The files that stand for one thing in the common ancestor, here and on the remote."""

    base: list[File]
    ours: list[File]
    theirs: list[File]

    def grouped(self, key: Callable[[File], Hashable]) -> dict[Hashable, "Sides"]:
        groups: dict[Hashable, Sides] = defaultdict(lambda: Sides([], [], []))
        for side, files in enumerate(self):
            for file in files:
                groups[key(file)][side].append(file)
        return dict(groups)


class Merge:
    """`tree` is the result. `conflicts` are the paths of the copies that a person should see."""

    def __init__(self, objects: Objects, base: str | None, ours: str, theirs: str) -> None:
        self._objects = objects
        self._tips = ours, theirs
        self.conflicts: list[str] = []
        trees = (objects.tree(commit).items() for commit in (base, ours, theirs))
        everything = Sides(*([File(*item) for item in tree] for tree in trees))
        groups = everything.grouped(_identity)
        self._follow_renames(groups)
        self.tree: Tree = dict(file for sides in groups.values() for file in self._merge(sides))

    def _follow_renames(self, groups: dict[Hashable, Sides]) -> None:
        """Join a renamed memory with what the other side did to it under its old name."""
        for side, other in ((_OURS, _THEIRS), (_THEIRS, _OURS)):
            missed = {
                identity
                for identity, sides in groups.items()
                if sides.base and not sides[side] and sides[other] not in ([], sides.base)
            }
            added = {
                identity: sides[side][0]
                for identity, sides in groups.items()
                if missed and len(sides[side]) == 1 and not (sides.base or sides[other])
                if _is_memory(sides[side][0])
            }
            self._objects.load(file.entry for file in added.values())
            for identity, file in added.items():
                if known := missed & {("memory", name_key(a)) for a in self._memory(file).aliases}:
                    missed.remove(old := min(known, key=str))
                    groups[old][side].extend(groups.pop(identity)[side])

    def _merge(self, sides: Sides) -> Iterator[File]:
        if sides.ours in (sides.base, sides.theirs):
            yield from sides.theirs
        elif sides.theirs == sides.base:
            yield from sides.ours
        elif any(len(files) > 1 for files in sides):
            # One name for several memories, most often a forgotten one and its successor.
            parts = sides.grouped(lambda file: file.is_forgotten)
            for part in (parts if len(parts) > 1 else sides.grouped(lambda f: f.path)).values():
                yield from self._merge(part)
        elif not (sides.ours and sides.theirs):
            yield from sides.ours or sides.theirs  # A change outlives a deletion.
        else:
            both = self._merge_memory if _is_memory(sides.ours[0]) else self._merge_other
            yield from both(next(iter(sides.base), None), sides.ours[0], sides.theirs[0])

    def _merge_memory(self, base: File | None, ours: File, theirs: File) -> Iterator[File]:
        first, second = sorted((theirs, ours), key=self._precedence)
        rival: str | bytes | None
        try:
            text, rival = merge(
                self._text(base), self._text(first), self._text(second), self._objects.merge_lines
            )
            entry = self._objects.write(text.encode())
        except InvalidInputError:
            entry = second.entry if base and base.entry == first.entry else first.entry
            is_settled = second.entry == entry or (base and base.entry == second.entry)
            rival = None if is_settled else self._objects.read(second.entry)
        merged = File(_place(base, first, second, collided=rival is not None), entry)
        yield merged
        if rival is not None:
            yield self._keep_rival(rival, second, merged)

    def _precedence(self, file: File) -> tuple[bool, ...]:
        """Which version stays in force: one in use, one that guards, one that was reviewed."""
        memory, is_reviewed = self._memory(file), file.folder == FOLDERS["active"]
        return file.is_forgotten, not memory.is_blocking, not memory.guard, not is_reviewed

    def _keep_rival(self, rival: str | bytes, source: File, winner: File) -> File:
        # The name depends on the text alone, so a merge that is repeated makes no second copy.
        name = f"{winner.name[:50]}-conflict-{source.entry.id[:7]}"
        if isinstance(rival, str):
            rival = as_proposal(rival, name, self._memory(winner)).encode()
        is_forgotten = source.is_forgotten or winner.is_forgotten
        path = f"{FOLDERS['archived' if is_forgotten else 'inbox']}/{name}.md"
        if not is_forgotten:
            self.conflicts.append(path)
        return File(path, self._objects.write(rival))

    def _merge_other(self, base: File | None, ours: File, theirs: File) -> Iterator[File]:
        path = ours.path
        if is_hidden(path) or path == "config.toml" or not ours.entry.is_file:
            yield theirs  # Ours is not worth a second file. History keeps it.
            return
        if base is None:
            # Both sides began with a blank form, such as the owner profile.
            blanks = [self._objects.scaffolded(tip, path) for tip in self._tips]
            if ours.entry in blanks or theirs.entry in blanks:
                yield theirs if ours.entry in blanks else ours
                return
            base = File(path, blanks[0]) if blanks[0] else None
        if theirs.entry.is_file and (base is None or base.entry.is_file) and path.endswith(".md"):
            with suppress(InvalidInputError):
                text = self._objects.merge_lines(*map(self._text, (base, ours, theirs)))
                if text is not None:
                    yield File(path, self._objects.write(text.encode()))
                    return
        original = PurePosixPath(path)
        copy = str(original.with_stem(f"{original.stem[:50]}-conflict-{ours.entry.id[:7]}"))
        self.conflicts.append(copy)
        yield from (theirs, File(copy, ours.entry))

    def _text(self, file: File | None) -> str:
        return decode(self._objects.read(file.entry)) if file else ""

    def _memory(self, file: File) -> Memory:
        try:
            return parse(self._text(file), file.name)[0]
        except InvalidInputError:
            return Memory(file.name)


def _is_memory(file: File) -> bool:
    return file.entry.is_file and is_note(file.path)


def _identity(file: File) -> tuple[str, str]:
    return ("memory", name_key(file.name)) if _is_memory(file) else ("file", file.path)


def _place(base: File | None, first: File, second: File, *, collided: bool) -> str:
    """Where a memory goes that both sides changed. If only one forgot it, that is the second."""
    if second.is_forgotten and not first.is_forgotten:
        if base is None:
            is_wanted = collided
        else:
            is_wanted = base.is_forgotten or first.entry not in (base.entry, second.entry)
        return first.path if is_wanted else second.path
    return second.path if base and first.path == base.path else first.path
