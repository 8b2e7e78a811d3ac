"""Search sets as memories. A set is a folder with docs.jsonl.gz and queries.jsonl.gz."""

import gzip
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from brain.memory.corpus import Revision
from brain.memory.model import Memory


class Question(NamedTuple):
    """`number` is its place in the set; `relevant` holds the paths of the right answers."""

    number: int
    text: str
    relevant: frozenset[str]


class Collection(NamedTuple):
    """Memories that are searched together, and the questions put to them."""

    memories: list[Memory]
    questions: list[Question]


class FixedCorpus:
    """A corpus that never changes."""

    def __init__(self, memories: Iterable[Memory]) -> None:
        self._memories = {memory.path: memory for memory in memories}

    def revision(self) -> Revision:
        return Revision("fixed", 1)

    def changes_since(self, number: int) -> Iterable[tuple[str, Memory | None]]:
        return self._memories.items() if number < 1 else ()

    def at(self, path: str) -> Memory | None:
        return self._memories.get(path)


def load_set(folder: Path) -> list[Collection]:
    """One collection for each `group` in the set. Names give nothing away."""
    groups: defaultdict[str, Collection] = defaultdict(lambda: Collection([], []))
    paths = {}
    for number, row in enumerate(read_rows(folder / "docs.jsonl.gz")):
        name = f"n{number:06}"
        path = paths[row["id"]] = f"knowledge/{name}.md"
        memory = Memory(name, description=row["title"], content=row["text"], path=path)
        groups[row.get("group", "")].memories.append(memory)
    for number, row in enumerate(read_rows(folder / "queries.jsonl.gz")):
        relevant = frozenset(paths[key] for key in row["relevant"] if key in paths)
        groups[row.get("group", "")].questions.append(Question(number, row["text"], relevant))
    return list(groups.values())


def read_rows(file: Path) -> Iterator[dict[str, Any]]:
    """The objects of a .jsonl.gz file."""
    with gzip.open(file, "rt", encoding="utf-8") as lines:
        yield from map(json.loads, lines)
