"""The write path: validate, redact, lock, write atomically, commit, index."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from brain.errors import AlreadyExistsError, BrainError, InvalidInputError
from brain.files import move, remove, write_atomically
from brain.memory.markdown import parse, renamed, render
from brain.memory.model import GLOBAL, Memory, Status
from brain.memory.names import check_name, free_name, name_key, slugify
from brain.memory.sanitize import check_size
from brain.memory.secrets import redact
from brain.service import committing
from brain.service.drafts import Draft, Saved, admit, as_new, as_successor
from brain.service.hand_edits import commit_hand_edits
from brain.service.reading import Reader
from brain.state.log import log_failure
from brain.store.cataloguer import Progress
from brain.store.folder import Store
from brain.store.git.running import GitMissingError
from brain.store.notes import read_text

_RULES_THAT_ALWAYS_FIT = 6


class Brain(Reader):
    """A project's memory. Safe to share between threads, and with other processes."""

    def initialize(self) -> None:
        """Create the store, as the first save would."""
        with self.writing():
            pass

    def create(self, memory: Memory) -> Saved:
        """Save a new memory. An empty name is made from the description; a taken one is refused."""
        memory, secrets = admit(memory)
        with self.writing(self.store_of(memory)):
            if memory.name and self.catalog.is_taken(memory.name, personal=memory.personal):
                raise AlreadyExistsError(
                    f"a memory named {memory.name!r} exists; update it, or choose another name"
                )
            memory = self._placed(memory, set())
            twins = self._matches([hit] if (hit := self.index.twin(memory)) else [])
            self._write(memory, previous="")
            saved = self._record([memory.path], f"create: {memory.name}", memory)
        return saved._replace(redacted=secrets, twin=twins[0].memory if twins else None)

    def update(self, name: str, **fields: Any) -> Saved:
        """Replace the given fields of a memory, as its next version."""
        return self.revise(name, lambda memory: memory._replace(**fields))

    def revise(self, name: str, change: Callable[[Memory], Memory]) -> Saved:
        """Apply `change` to a memory as it is now, with no other write in between."""
        with self.changing(name) as current:
            return self._rewrite(current, Draft(change(current)), "update")

    def rewrite(self, name: str, text: str, verb: str = "update") -> Saved:
        """Replace a memory's whole file with `text`, as its next version."""
        with self.changing(name) as current:
            memory, problems = parse(text, current.name)
            # Saving with an unusable guard would switch a rule off without a word.
            if blocking := [p for p in problems if p.blocking or p.message.startswith("`guard`")]:
                raise InvalidInputError(f"line {blocking[0].line}: {blocking[0].message}")
            return self._rewrite(current, Draft(memory, text), verb)

    def forget(self, name: str) -> Saved:
        """Move a memory to the archive."""
        return self.move(name, "archived", "forget")

    def move(self, name: str, status: Status, verb: str) -> Saved:
        with self.changing(name) as current:
            return self._move(current, status, verb)

    def rename(self, name: str, new_name: str) -> Saved:
        """The old name becomes an alias, so links, ids and history still lead to the memory."""
        with self.changing(name) as current:
            if self.catalog.is_taken(check_name(new_name), personal=current.personal):
                raise AlreadyExistsError(f"a memory named {new_name!r} exists")
            source = Path(current.path)
            target = source.with_name(f"{new_name}.md")
            commit_hand_edits(self.store_of(current), [source])
            text = renamed(read_text(source), current, new_name)
            move(source, target)
            write_atomically(target, text.encode())
            moved = current._replace(name=new_name, path=str(target))
            return self._record([current.path, moved.path], f"rename: {name} to {new_name}", moved)

    def discard(self, name: str, message: str) -> None:
        """Delete a memory whose text lives on in another."""
        with self.changing(name) as memory:
            commit_hand_edits(self.store_of(memory), [Path(memory.path)])
            remove(Path(memory.path))
            self._record([memory.path], message, memory)

    def unarchive(self, name: str, status: Status = "active") -> Saved:
        with self.mutex:
            self.refresh()
            known = self.catalog.named(name, archived=True) or self._find(name)
        with self.writing(self.store_of(known)):
            forgotten = self.catalog.at(known.path) or self._find(name)
            if self.catalog.is_taken(forgotten.own_name, personal=forgotten.personal):
                raise AlreadyExistsError(f"a memory named {forgotten.name!r} is already in use")
            return self._move(forgotten, status, "restore")

    def save_all(
        self, drafts: Sequence[Draft], message: str, progress: Progress | None = None
    ) -> list[Saved | BrainError]:
        """Save many memories of one store in one commit. A draft with a path replaces that file.

        A taken name gets a number. A draft that is refused does not stop the others.
        """
        results: list[Saved | BrainError] = []
        claimed: set[str] = set()
        store = self.store_of(drafts[0].memory) if drafts else self.store
        with self.writing(store):
            commit_hand_edits(store, [Path(d.memory.path) for d in drafts if d.memory.path])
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

    def commit_pending(self, *, in_background: bool = False) -> None:
        """Commit hand edits and what had to wait. Raises GitError if something still has to."""
        for store in reversed(self.stores):
            if store.exists:
                with self.writing(store), suppress(GitMissingError):
                    committing.commit_pending(self.workspace, store, in_background=in_background)

    @contextmanager
    def writing(self, store: Store | None = None) -> Iterator[None]:
        """Hold a store, by default the project's, with the catalog current, for one change."""
        store = store or self.store
        with self.mutex, ExitStack() as locks:
            # Always the project's first, so that two processes cannot wait for each other.
            for held in (self.store, store):
                locks.enter_context(held.locked())
            was_cut_off = locks.enter_context(store.changing())
            if was_cut_off:
                self._queue_commit()
            self.refresh()
            yield

    @contextmanager
    def changing(self, name: str) -> Iterator[Memory]:
        """Hold the store of the named memory, and give the memory as it is now."""
        with self.writing(self.store_of(self.get(name))):
            yield self._find(name)

    def default_project(self) -> str:
        """What a new memory belongs to: this project, where others share the store."""
        return self.workspace.project_name if self.workspace.location.is_shared else GLOBAL

    def _save_one_of_many(self, draft: Draft, claimed: set[str]) -> Saved | BrainError:
        try:
            memory, secrets = admit(draft.memory)
            text, more_secrets = redact(draft.text)
            if current := self.catalog.at(memory.path):
                memory = as_successor(memory, current)
            else:
                memory = self._placed(memory, claimed)
            self._write(memory, text, flush=False)
        except InvalidInputError as error:
            return error
        return Saved(memory, secrets or more_secrets)

    def _placed(self, memory: Memory, claimed: set[str]) -> Memory:
        """A new memory, under the first free form of its name."""
        store, archived = self.store_of(memory), memory.status == "archived"
        name = free_name(
            memory.name or slugify(memory.headline),
            lambda name: (
                name_key(name) in claimed
                or self.catalog.is_taken(name, archived=archived, personal=memory.personal)
                or store.path_for(name, memory.status).exists()
            ),
        )
        claimed.add(name_key(name))
        return as_new(memory, name, str(store.path_for(name, memory.status)))

    def _rewrite(self, current: Memory, draft: Draft, verb: str) -> Saved:
        path = Path(current.path)
        memory, secrets = admit(draft.memory._replace(name=""))
        memory = as_successor(memory, current)
        try:
            text, more_secrets = redact(draft.text or read_text(path))
            if more_secrets and not draft.text and memory.content == current.content:
                # Such a file is not in history, so redacting it unasked could not be undone.
                raise InvalidInputError("it holds what looks like a secret; remove that first")
            commit_hand_edits(self.store_of(current), [path])
            self._write(memory, text)
        except InvalidInputError as error:
            raise InvalidInputError(f"{path} is left as it is: {error}") from error
        saved = self._record([current.path], f"{verb}: {current.own_name}", memory)
        return saved._replace(redacted=secrets or more_secrets)

    def _move(self, memory: Memory, status: Status, verb: str) -> Saved:
        store, name = self.store_of(memory), memory.own_name
        is_rejection = store.is_team and (memory.status, status) == ("inbox", "archived")
        folder = store.layout.rejected if is_rejection else store.folder(status)
        source, target = Path(memory.path), folder / f"{name}.md"
        commit_hand_edits(store, [source])
        paths = [source, target]
        if target.exists():
            # An earlier memory of this name was forgotten too. It stays, under a number.
            aside = free_name(name, lambda other: (folder / f"{other}.md").exists())
            paths.append(folder / f"{aside}.md")
            move(target, paths[-1])
        move(source, target)
        moved = memory._replace(status=status, path=str(target))
        return self._record([str(path) for path in paths], f"{verb}: {name}", moved)

    def _write(self, memory: Memory, previous: str, *, flush: bool = True) -> None:
        data = render(memory, previous).encode()
        check_size(len(data))
        write_atomically(Path(memory.path), data, flush=flush)

    def _record(self, paths: list[str], message: str, memory: Memory) -> Saved:
        """Commit and index files that are already safe on disk. A failure here loses nothing."""
        warning = ""
        try:
            files = [Path(path) for path in paths]
            warning = committing.commit(self.workspace, self.store_of(memory), files, message)
            self.workspace.request_sync(self.store_of(memory).layout)
            self._cataloguer.refresh(paths)
            self.index.sync()
            self._ask_for_model()
            if self._may_need_tidying(memory, len(paths)):
                self.workspace.queue("tidy")
            memory = self.catalog.at(memory.path) or memory
        except (BrainError, OSError) as error:
            log_failure("indexing a save", error)
            warning = warning or f"Saved, but not yet indexed: {error}."
        return Saved(memory, warning=warning)

    def _may_need_tidying(self, memory: Memory, changed_files: int) -> bool:
        """Whether the principles, or which personal memories are overruled, may have changed."""
        if self.personal.exists and self.store.exists and memory.kind != "log":
            return True
        is_batch = changed_files > 2  # Moving one memory changes two files.
        may_be_rules = memory.kind == "dont" or is_batch
        return may_be_rules and self.catalog.count_by_kind().get("dont", 0) > _RULES_THAT_ALWAYS_FIT
