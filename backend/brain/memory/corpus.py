"""What an index needs from a collection of memories in order to follow it."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol

from brain.memory.model import Memory


class Revision(NamedTuple):
    """A point in a corpus's life. Numbers of different epochs cannot be compared."""

    epoch: str
    number: int


class Corpus(Protocol):
    """Memories keyed by path, with a number that rises on every change."""

    def revision(self) -> Revision: ...

    def changes_since(self, number: int) -> Iterable[tuple[str, Memory | None]]:
        """Each path changed after revision `number`, with None for one that was removed."""
        ...

    def at(self, path: str) -> Memory | None: ...
