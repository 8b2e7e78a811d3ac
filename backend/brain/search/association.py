"""How alike two memories are: related enough to link, or the same thing said twice."""

from typing import TYPE_CHECKING

from brain.memory.corpus import Corpus
from brain.memory.model import Memory
from brain.search.analysis import MAX_QUERY_CHARACTERS, content_terms
from brain.search.keywords import KeywordIndex
from brain.search.query import Filters, Hit

if TYPE_CHECKING:
    from brain.search.vectors import VectorIndex

RELATED_COSINE = 0.4
RELATED_OVERLAP = 0.2
TWIN_COSINE = 0.88
TWIN_OVERLAP = 0.75

_CANDIDATES = 20


def alike_in_meaning(memory: Memory, vectors: "VectorIndex", limit: int) -> list[Hit]:
    """Other memories by the cosine of their vectors, best first."""
    vector = vectors.embedder.embed([memory])[0].vector
    notes = vectors.read(vectors.nearest(vector, Filters(), 5 * max(limit, _CANDIDATES)))
    hits = [Hit(path, min(1.0, float(note.vector @ vector))) for path, note in notes.items()]
    return _best_others(hits, memory, limit)


def alike_in_words(memory: Memory, keywords: KeywordIndex, corpus: Corpus, limit: int) -> list[Hit]:
    """Other memories by the share of terms they have in common with this one, best first."""
    text = _text_of(memory)
    ours = set(content_terms(text))
    hits = []
    for path, _ in keywords.search(text, Filters(), max(limit + 1, _CANDIDATES)):
        if (other := corpus.at(path)) and (theirs := set(content_terms(_text_of(other)))):
            hits.append(Hit(path, 2 * len(ours & theirs) / (len(ours) + len(theirs))))
    return _best_others(hits, memory, limit)


def _text_of(memory: Memory) -> str:
    return f"{memory.description} {memory.content}"[:MAX_QUERY_CHARACTERS].strip() or memory.name


def _best_others(hits: list[Hit], memory: Memory, limit: int) -> list[Hit]:
    others = [hit for hit in hits if hit.path != memory.path]
    return sorted(others, key=lambda hit: (-hit.score, hit.path))[: max(limit, 0)]
