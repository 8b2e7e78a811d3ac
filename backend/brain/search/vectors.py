"""Each memory's sketch, tokens and wording, in SQLite, so that a save writes one row atomically."""

import json
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from brain.database import Database
from brain.errors import StoreError
from brain.files import remove, remove_stale
from brain.memory.corpus import Corpus, Revision
from brain.memory.model import Memory
from brain.search.embedding import Embedder, Floats, Tokens, embedded_text
from brain.search.keywords import DamagedIndexError
from brain.search.query import Filters, labels_of
from brain.search.sketches import Sketches, sketch_of
from brain.search.wording import Wording, wording_of

# Raise this with any change to the tables or to how a memory is embedded.
FORMAT = 3

_BATCH = 128
_MAX_RECENT = 1000
_UNUSED_AFTER_SECONDS = 7 * 24 * 3600
_SCHEMA = """
CREATE TABLE IF NOT EXISTS state (epoch TEXT, number INTEGER, documents INTEGER, frequencies BLOB);
-- A removed memory leaves a row without a sketch, from which other processes learn of it.
CREATE TABLE IF NOT EXISTS sketches (
    path TEXT PRIMARY KEY, number INTEGER, labels TEXT, sketch BLOB
);
CREATE INDEX IF NOT EXISTS sketches_by_number ON sketches (number);
CREATE TABLE IF NOT EXISTS vectors (path TEXT PRIMARY KEY, tokens BLOB, wording BLOB);
"""


class Stored(NamedTuple):
    tokens: Tokens
    wording: Wording


class VectorIndex:
    def __init__(self, folder: Path, embedder: Embedder) -> None:
        self.embedder = embedder
        # A file for each model: processes with different models do not undo each other's work.
        self._file = folder / f"{embedder.fingerprint}-{FORMAT}.sqlite"
        self._stamp: tuple[int, ...] = ()
        self._forget()

    def nearest(self, vector: Floats, filters: Filters, limit: int) -> list[str]:
        """The paths of roughly the closest memories, in no order."""
        return self._sketches.nearest(vector, filters, limit)

    def read(self, paths: list[str]) -> dict[str, Stored]:
        # A conversation's searches, and the hops of one `get`, keep meeting the same notes.
        if len(self._recent) > _MAX_RECENT:
            self._recent.clear()
        if unread := [path for path in paths if path not in self._recent]:
            self._recent |= self._select(unread)
        return {path: self._recent[path] for path in paths if path in self._recent}

    def rarity(self, tokens: Tokens) -> Floats:
        """Each token's inverse document frequency in this store."""
        counts = self._frequencies[tokens]
        rarity: Floats = np.log1p(
            (self._documents - counts + 0.5) / (counts + 0.5), dtype=np.float32
        )
        return rarity

    def reflects(self, revision: Revision) -> bool:
        """Take in what other processes wrote, and say whether that is exactly this revision."""
        try:
            stat = self._file.stat()
            stamp = (stat.st_ino, stat.st_size, stat.st_mtime_ns)
            if self._revision != revision or self._stamp != stamp:
                self._load()
                self._stamp = stamp
        except (OSError, DamagedIndexError):
            self._forget()
        return self._revision == revision

    def catch_up(self, corpus: Corpus) -> None:
        """Apply the corpus's changes, or rebuild. The caller holds the folder's write lock."""
        revision = corpus.revision()
        if self.reflects(revision):
            return
        known = self._revision
        if known is None or known.epoch != revision.epoch or known.number > revision.number:
            self._create()
        changes = corpus.changes_since(self._revision.number if self._revision else 0)
        with self._connect() as database, database.transaction():
            self._write(database, changes, revision)
        self._load()

    def discard(self) -> None:
        """Make the next `catch_up` rebuild. The caller holds the folder's write lock."""
        self._forget()
        Path(f"{self._file}-journal").unlink(missing_ok=True)
        remove(self._file)

    def _select(self, paths: list[str]) -> dict[str, Stored]:
        with self._connect() as database:
            rows = database.query(
                "SELECT path, tokens, wording FROM vectors"
                " WHERE path IN (SELECT value FROM json_each(?))",
                json.dumps(paths, ensure_ascii=False),
            )
            return {
                path: Stored(np.frombuffer(tokens, np.int32), np.frombuffer(wording, np.uint32))
                for path, tokens, wording in rows
            }

    def _forget(self) -> None:
        self._revision: Revision | None = None
        self._documents = 0
        self._recent: dict[str, Stored] = {}
        self._frequencies = np.zeros(self.embedder.vocabulary_size, np.int32)
        self._sketches = Sketches(self.embedder.dimensions)

    def _create(self) -> None:
        self.discard()
        self._file.parent.mkdir(parents=True, exist_ok=True)
        remove_stale(self._file.parent.iterdir(), _UNUSED_AFTER_SECONDS)

    def _load(self) -> None:
        self._recent.clear()
        with self._connect() as database:
            # The state is read first, so sketches that are written meanwhile are read again later.
            if not (states := database.query("SELECT * FROM state")):
                raise ValueError("its first build did not finish")
            epoch, number, documents, frequencies = states[0]
            if self._revision and (self._revision.epoch != epoch or self._revision.number > number):
                self._forget()
            since = self._revision.number if self._revision else -1
            changed = "SELECT path, labels, sketch FROM sketches WHERE number > ?"
            self._sketches.update(database.query(changed, since))
            self._frequencies = np.frombuffer(frequencies, np.int32, self.embedder.vocabulary_size)
            self._revision, self._documents = Revision(epoch, number), documents

    def _write(
        self,
        database: Database,
        changes: Iterable[tuple[str, Memory | None]],
        revision: Revision,
    ) -> None:
        frequencies, documents = self._frequencies.copy(), self._documents
        put_sketch = "INSERT OR REPLACE INTO sketches VALUES (?, ?, ?, ?)"
        remaining = iter(changes)
        while batch := dict(islice(remaining, _BATCH)):
            for path in batch:
                for (tokens,) in database.query("SELECT tokens FROM vectors WHERE path = ?", path):
                    frequencies[np.frombuffer(tokens, np.int32)] -= 1
                    documents -= 1
                    database.execute("DELETE FROM vectors WHERE path = ?", path)
                if batch[path] is None:
                    database.execute(put_sketch, path, revision.number, None, None)
            present = {path: memory for path, memory in batch.items() if memory is not None}
            embedded = self.embedder.embed(list(present.values())) if present else []
            for (path, memory), (tokens, vector) in zip(present.items(), embedded, strict=True):
                frequencies[tokens] += 1  # Once for each token, however often it repeats.
                documents += 1
                labels = json.dumps(labels_of(memory))
                database.execute(put_sketch, path, revision.number, labels, sketch_of(vector))
                database.execute(
                    "INSERT INTO vectors VALUES (?, ?, ?)",
                    *(path, tokens.tobytes(), wording_of(embedded_text(memory)).tobytes()),
                )
        database.execute("DELETE FROM state")
        database.execute(
            "INSERT INTO state VALUES (?, ?, ?, ?)", *revision, documents, frequencies.tobytes()
        )

    @contextmanager
    def _connect(self) -> Iterator[Database]:
        # A connection for each operation suits any thread, and never outlives a deleted file.
        try:
            with closing(Database(self._file, [_SCHEMA], durable=False)) as database:
                yield database
        except (StoreError, ValueError, TypeError, IndexError) as error:
            raise DamagedIndexError(f"cannot use the vector index: {error}") from error
