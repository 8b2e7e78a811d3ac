"""The write path: validate, redact, lock, write atomically, commit, index."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from brain.errors import AlreadyExistsError, BrainError, InvalidInputError
from brain.files import move, write_atomically
from brain.memory.markdown import parse, renamed, render
from brain.memory.model import GLOBAL, Memory, Status
from brain.memory.names import check_name, free_name, name_key, slugify
from brain.memory.sanitize import check_size, redacted, validated
from brain.memory.secrets import redact
from brain.service.hand_edits import commit_hand_edits
from brain.service.reading import Reader
from brain.state.log import log_failure
from brain.store.cataloguer import Progress
from brain.store.git import GitError, GitMissingError
from brain.store.notes import read_text

_RULES_THAT_ALWAYS_FIT = 6


class Draft(NamedTuple):
    """A memory to save, with the text whose other header keys and comments it should keep."""

    memory: Memory
    text: str = ""


class Saved(NamedTuple):
    """A saved memory, and what its author should be told."""

    memory: Memory
    redacted: tuple[str, ...] = ()
    twin: Memory | None = None
    warning: str = ""

    @property
    def notices(self) -> list[str]:
        notices = [self.warning] if self.warning else []
        if self.redacted:
            notices.append(f"A secret was redacted ({', '.join(self.redacted)}).")
        if self.twin:
            notices.append(f"It resembles {self.twin.name!r}; if they say the same, forget one.")
        return notices


class Brain(Reader):
    """A project's memory. Safe to share between threads, and with other processes."""

    def initialize(self) -> None:
        """Create the store, as the first save would."""
        with self.writing():
            pass

    def create(self, memory: Memory) -> Saved:
        """Save a new memory. An empty name is made from the description; a taken one is refused."""
        memory, secrets = _admit(memory)
        with self.writing():
            if memory.name and self.catalog.is_taken(memory.name):
                raise AlreadyExistsError(
                    f"a memory named {memory.name!r} exists; update it, or choose another name"
                )
            memory = self._as_new(memory, set())
            twins = self._matches([hit] if (hit := self.index.twin(memory)) else [])
            self._write(memory, previous="")
            saved = self._record([memory.path], f"create: {memory.name}", memory)
        return saved._replace(redacted=secrets, twin=twins[0].memory if twins else None)

    def update(self, name: str, **fields: Any) -> Saved:
        """Replace the given fields of a memory, as its next version."""
        return self.revise(name, lambda memory: memory._replace(**fields))

    def revise(self, name: str, change: Callable[[Memory], Memory]) -> Saved:
        """Apply `change` to a memory as it is now, with no other write in between."""
        self.get(name)
        with self.writing():
            current = self._find(name)
            return self._rewrite(current, Draft(change(current)), "update")

    def rewrite(self, name: str, text: str, verb: str = "update") -> Saved:
        """Replace a memory's whole file with `text`, as its next version."""
        with self.writing():
            current = self._find(name)
            memory, problems = parse(text, current.name)
            # Saving with an unusable guard would switch a rule off without a word.
            if blocking := [p for p in problems if p.blocking or p.message.startswith("`guard`")]:
                raise InvalidInputError(f"line {blocking[0].line}: {blocking[0].message}")
            return self._rewrite(current, Draft(memory, text), verb)

    def forget(self, name: str) -> Saved:
        """Move a memory to the archive."""
        return self.move(name, "archived", "forget")

    def move(self, name: str, status: Status, verb: str) -> Saved:
        self.get(name)
        with self.writing():
            return self._move(self._find(name), status, verb)

    def rename(self, name: str, new_name: str) -> Saved:
        """The old name becomes an alias, so links, ids and history still lead to the memory."""
        with self.writing():
            current = self._find(name)
            if self.catalog.is_taken(check_name(new_name)):
                raise AlreadyExistsError(f"a memory named {new_name!r} exists")
            source = Path(current.path)
            target = source.with_name(f"{new_name}.md")
            commit_hand_edits(self.store, [source])
            text = renamed(read_text(source), current, new_name)
            move(source, target)
            write_atomically(target, text.encode())
            moved = current._replace(name=new_name, path=str(target))
            return self._record([current.path, moved.path], f"rename: {name} to {new_name}", moved)

    def discard(self, name: str, message: str) -> None:
        """Delete a memory whose text lives on in another."""
        with self.writing():
            memory = self._find(name)
            commit_hand_edits(self.store, [Path(memory.path)])
            Path(memory.path).unlink()
            self._record([memory.path], message, memory)

    def unarchive(self, name: str, status: Status = "active") -> Saved:
        with self.writing():
            forgotten = self.catalog.named(name, archived=True) or self._find(name)
            if self.catalog.is_taken(forgotten.name):
                raise AlreadyExistsError(f"a memory named {forgotten.name!r} is already in use")
            return self._move(forgotten, status, "restore")

    def save_all(
        self, drafts: Sequence[Draft], message: str, progress: Progress | None = None
    ) -> list[Saved | BrainError]:
        """Save many memories in one commit. A draft with a path replaces the memory there.

        A taken name gets a number. A draft that is refused does not stop the others.
        """
        results: list[Saved | BrainError] = []
        claimed: set[str] = set()
        with self.writing():
            commit_hand_edits(self.store, [Path(d.memory.path) for d in drafts if d.memory.path])
            try:
                for draft in drafts:
                    results.append(self._save_one_of_many(draft, claimed))
                    if progress:
                        progress(len(results), len(drafts))
            finally:
                saved = [result.memory for result in results if isinstance(result, Saved)]
                if saved:
                    self._record([memory.path for memory in saved], message, saved[0])
        return results

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Hold the store, with the catalog current, for one change."""
        with self.mutex, self.store.locked():
            self.store.prepare()
            self.refresh()
            yield

    def _save_one_of_many(self, draft: Draft, claimed: set[str]) -> Saved | BrainError:
        try:
            memory, secrets = _admit(draft.memory)
            text, more_secrets = redact(draft.text)
            if current := self.catalog.at(memory.path):
                memory = _as_successor(memory, current)
            else:
                memory = self._as_new(memory, claimed)
            self._write(memory, text, flush=False)
        except InvalidInputError as error:
            return error
        return Saved(memory, secrets or more_secrets)

    def _as_new(self, memory: Memory, claimed: set[str]) -> Memory:
        archived = memory.status == "archived"
        name = free_name(
            memory.name or slugify(memory.headline),
            lambda name: (
                name_key(name) in claimed
                or self.catalog.is_taken(name, archived=archived)
                or self.store.path_for(name, memory.status).exists()
            ),
        )
        claimed.add(name_key(name))
        now = _now()
        return memory._replace(
            name=name,
            path=str(self.store.path_for(name, memory.status)),
            created=memory.created or now[:10],
            updated=memory.updated or ("" if memory.created else now),
        )

    def _rewrite(self, current: Memory, draft: Draft, verb: str) -> Saved:
        path = Path(current.path)
        memory, secrets = _admit(draft.memory._replace(name=""))
        memory = _as_successor(memory, current)
        try:
            text, more_secrets = redact(draft.text or read_text(path))
            if more_secrets and not draft.text and memory.content == current.content:
                # Such a file is not in history, so redacting it unasked could not be undone.
                raise InvalidInputError("it holds what looks like a secret; remove that first")
            commit_hand_edits(self.store, [path])
            self._write(memory, text)
        except InvalidInputError as error:
            raise InvalidInputError(f"{path} is left as it is: {error}") from error
        saved = self._record([current.path], f"{verb}: {current.name}", memory)
        return saved._replace(redacted=secrets or more_secrets)

    def _move(self, memory: Memory, status: Status, verb: str) -> Saved:
        source, target = Path(memory.path), self.store.path_for(memory.name, status)
        commit_hand_edits(self.store, [source])
        paths = [source, target]
        if target.exists():
            # An earlier memory of this name was forgotten too. It stays, under a number.
            aside = free_name(memory.name, lambda n: self.store.path_for(n, status).exists())
            paths.append(self.store.path_for(aside, status))
            move(target, paths[-1])
        move(source, target)
        moved = memory._replace(status=status, path=str(target))
        return self._record([str(path) for path in paths], f"{verb}: {memory.name}", moved)

    def _write(self, memory: Memory, previous: str, *, flush: bool = True) -> None:
        data = render(memory, previous).encode()
        check_size(len(data))
        write_atomically(Path(memory.path), data, flush=flush)

    def _record(self, paths: list[str], message: str, memory: Memory) -> Saved:
        """Commit and index files that are already safe on disk. A failure here loses nothing."""
        warning = ""
        try:
            try:
                if held := self.store.commit([Path(path) for path in paths], message):
                    warning = f"{held[0]} holds what looks like a secret, and is not committed."
            except GitMissingError as error:
                warning = f"Saved without history: {error}."
            except GitError as error:
                warning = f"Saved, and will be committed later: {error}."
                self.workspace.queue("commit", delay=1)
            self._cataloguer.refresh(paths)
            self.index.sync()
            self._ask_for_model()
            if self._may_need_principles(memory, len(paths)):
                self.workspace.queue("tidy")
            memory = self.catalog.at(memory.path) or memory
        except (BrainError, OSError) as error:
            log_failure("indexing a save", error)
            warning = warning or f"Saved, but not yet indexed: {error}."
        return Saved(memory, warning=warning)

    def _may_need_principles(self, memory: Memory, changed_files: int) -> bool:
        may_be_rules = memory.kind == "dont" or changed_files > 2
        return may_be_rules and self.catalog.count_by_kind().get("dont", 0) > _RULES_THAT_ALWAYS_FIT

    def default_project(self) -> str:
        """What a new memory belongs to: this project, where others share the store."""
        return self.workspace.project_name if self.workspace.location.is_shared else GLOBAL


def _admit(memory: Memory) -> tuple[Memory, tuple[str, ...]]:
    """The one gate before the disk: a valid memory with no secret, and the sorts it held."""
    clean, secrets = redacted(validated(memory))
    if not (clean.description or clean.content or clean.imported_from):
        raise InvalidInputError("a memory needs a description or a body")
    if clean.name != memory.name:
        clean = clean._replace(name=slugify(clean.name))
    return clean._replace(name=clean.name and check_name(clean.name)), secrets


def _as_successor(memory: Memory, current: Memory) -> Memory:
    return memory._replace(
        name=current.name,
        path=current.path,
        status=current.status,
        version=current.version + 1,
        created=memory.created or current.created,
        updated=_now(),
    )


def _now() -> str:
    return datetime.now().astimezone().isoformat(timespec="seconds")
