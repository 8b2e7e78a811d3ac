"""Fuses keyword scores with two measures of meaning: whole text, and word by word."""

import numpy as np

from brain.search.analysis import MAX_QUERY_CHARACTERS
from brain.search.embedding import Embedded, Embedder, Floats, Tokens
from brain.search.query import Filters, Hit
from brain.search.vectors import VectorIndex

_NEAREST = 20
_TOPIC_WEIGHT = 0.5
_ALIGNMENT_WEIGHT = 1.0
# A memory that shares no keyword must match the query's words at least this well.
_MIN_EVIDENCE = 0.4


def fuse(
    query: str, keyword_hits: list[Hit], vectors: VectorIndex, filters: Filters, limit: int
) -> list[Hit]:
    query = query[:MAX_QUERY_CHARACTERS]
    embedder = vectors.embedder
    tokens = np.unique(embedder.tokenize([query])[0])
    if not len(tokens):
        return keyword_hits[:limit]
    rarity = vectors.rarity(tokens)
    direction = embedder.pool(tokens, rarity)

    keyword_scores = dict(keyword_hits)
    nearest = vectors.nearest(direction, filters, max(limit, _NEAREST))
    stored = vectors.read([*keyword_scores, *nearest])
    candidates = {path: note for path, note in stored.items() if len(note.tokens)}
    if not candidates:
        return keyword_hits[:limit]

    notes = list(candidates.values())
    matches = _best_matches(embedder, tokens, notes)
    shares = rarity / rarity.sum()
    topic = np.array([note.vector for note in notes]) @ direction
    meaning = _TOPIC_WEIGHT * topic + _ALIGNMENT_WEIGHT * (matches @ shares)
    evidence = matches @ (shares * embedder.whole_words(tokens, query))

    scores = {path: score / keyword_hits[0].score for path, score in keyword_hits}
    for path, bonus, support in zip(candidates, meaning.tolist(), evidence.tolist(), strict=True):
        if path in scores or support >= _MIN_EVIDENCE:
            scores[path] = scores.get(path, 0) + max(bonus, 0)
    ceiling = 1 + _TOPIC_WEIGHT + _ALIGNMENT_WEIGHT
    best = sorted(scores, key=lambda path: (-scores[path], path))[:limit]
    return [Hit(path, scores[path] / ceiling) for path in best]


def _best_matches(embedder: Embedder, tokens: Tokens, notes: list[Embedded]) -> Floats:
    """For each note and each query token, the cosine to the note's most similar token."""
    used, places = np.unique(np.concatenate([note.tokens for note in notes]), return_inverse=True)
    theirs, ours = embedder.vectors(used), embedder.vectors(tokens)
    cosines = (theirs @ ours.T) / np.outer(_lengths(theirs), _lengths(ours))
    starts = np.cumsum([0, *(len(note.tokens) for note in notes[:-1])])
    best: Floats = np.maximum.reduceat(cosines[places], starts)
    return best


def _lengths(vectors: Floats) -> Floats:
    lengths: Floats = np.maximum(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)), 1e-9)
    return lengths
