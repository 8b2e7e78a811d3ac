"""Search as a front end offers it: knowing which memories the code has moved on from."""

from contextlib import closing
from typing import NamedTuple

from brain.anchors.freshness import Freshness
from brain.memory.model import Memory
from brain.recall.moments import about_file
from brain.recall.snapshot import Snapshot
from brain.search.query import Filters
from brain.service import Brain

# What a score is multiplied by.
_STALE = 0.6
_OVERRULED = 0.6
_PERSONAL = 0.98
_ABOUT_AN_OPEN_FILE = 1.25
# Reordering can lift a memory from just beyond the limit.
_EXTRA_CANDIDATES = 5


class Found(NamedTuple):
    memory: Memory
    score: float
    is_stale: bool


def find(brain: Brain, query: str, filters: Filters, limit: int) -> list[Found]:
    """Best first. Stale memories rank lower, and those about the open file higher."""
    matches = brain.search(query, filters, limit + _EXTRA_CANDIDATES)
    about = about_file(Snapshot(brain.workspace), brain.open_file) if brain.open_file else []
    favoured = {memory.name for memory in about}
    stale = stale_among(brain, [match.memory for match in matches])
    found = [
        Found(
            memory,
            score
            * (_STALE if memory.name in stale else 1)
            * (_PERSONAL if memory.personal else 1)
            * (_OVERRULED if brain.workspace.overrules(memory) else 1)
            * (_ABOUT_AN_OPEN_FILE if memory.name in favoured else 1),
            memory.name in stale,
        )
        for memory, score in matches
    ]
    return sorted(found, key=lambda item: -item.score)[: max(limit, 0)]


def stale_among(brain: Brain, memories: list[Memory]) -> set[str]:
    """The names of those whose code has changed or is gone."""
    if not any(memory.anchors for memory in memories):
        return set()
    with closing(Freshness(brain.workspace)) as freshness:
        return {memory.name for memory in memories if freshness.is_stale(memory)}
