"""Adds meaning to keyword scores: of the whole text, word by word, and of word pairs.

The weights were fitted on the tuning half of `benchmarks/search_quality.py`, then rounded.
"""

from typing import NamedTuple

import numpy as np

from brain.search.analysis import MAX_QUERY_CHARACTERS
from brain.search.embedding import Embedder, Floats, Tokens
from brain.search.query import Filters, Hit
from brain.search.vectors import VectorIndex

_TOPIC_WEIGHT = 1.8
_WORDS_WEIGHT = 2.1
_PAIRS_WEIGHT = 0.8
# BM25 and cosines both favour very short notes; this gives some of that back.
_LENGTH_WEIGHT = 0.9
_FULL_LENGTH = 200
_CEILING = 1 + _TOPIC_WEIGHT + _WORDS_WEIGHT + _PAIRS_WEIGHT + _LENGTH_WEIGHT

# A memory that shares no keyword must match the query's words at least this well.
_MIN_EVIDENCE = 0.33
_NEAREST = 15
_MAX_QUERY_TOKENS = 48


class _Alignment(NamedTuple):
    """Cosines of the best matches: a row for each note, a column for each query token or pair."""

    anywhere: Floats
    early: Floats
    pairs: Floats


def fuse(
    query: str,
    keyword_hits: list[Hit],
    vectors: VectorIndex,
    filters: Filters,
    limit: int,
    *,
    unlisted_score: float,
) -> list[Hit]:
    """`unlisted_score` is the likely keyword score of a note that is not among the hits."""
    query = query[:MAX_QUERY_CHARACTERS]
    embedder = vectors.embedder
    tokens = _telling_tokens(query, vectors)
    if not len(tokens):
        return keyword_hits[:limit]
    rarity = np.sqrt(vectors.rarity(tokens))
    direction = embedder.pool(tokens, rarity)
    shares = rarity * embedder.importance(tokens)
    shares /= max(shares.sum(), 1e-9)

    keyword_scores = dict(keyword_hits)
    stored = vectors.read(
        [*keyword_scores, *vectors.nearest(direction, filters, max(limit, _NEAREST))]
    )
    notes = {path: note for path, note in stored.items() if len(note.tokens)}
    if not notes:
        return keyword_hits[:limit]

    lengths = np.array([len(note.tokens) for note in notes.values()])
    alignment = _align(embedder, tokens, [note.tokens for note in notes.values()])
    meaning = (
        _TOPIC_WEIGHT * (np.array([note.vector for note in notes.values()]) @ direction)
        + _WORDS_WEIGHT * (alignment.early @ shares)
        + _PAIRS_WEIGHT * alignment.pairs.sum(axis=1) / max(1, len(tokens) - 1)
        + _LENGTH_WEIGHT * np.log1p(np.minimum(lengths, _FULL_LENGTH)) / np.log1p(_FULL_LENGTH)
    )
    # Gibberish splits into scraps that resemble other scraps, so only whole words count here.
    evidence = alignment.anywhere @ (shares * embedder.whole_words(tokens, query))

    scores = dict(keyword_scores)
    for path, bonus, support in zip(notes, meaning.tolist(), evidence.tolist(), strict=True):
        if path in scores or support >= _MIN_EVIDENCE:
            scores[path] = scores.get(path, unlisted_score) + max(bonus, 0)
    best = sorted(scores, key=lambda path: (-scores[path], path))[:limit]
    return [Hit(path, scores[path] / _CEILING) for path in best]


def _telling_tokens(query: str, vectors: VectorIndex) -> Tokens:
    """The query's distinct tokens in order; of a very long query, the rarest."""
    sequence = vectors.embedder.tokenize([query])[0]
    tokens = np.array(list(dict.fromkeys(sequence.tolist())), np.int32)
    rarest = np.argsort(-vectors.rarity(tokens), kind="stable")[:_MAX_QUERY_TOKENS]
    return tokens[np.sort(rarest)]


def _align(embedder: Embedder, tokens: Tokens, notes: list[Tokens]) -> _Alignment:
    used, places = np.unique(np.concatenate(notes), return_inverse=True)
    cosines = embedder.cosines(tokens, used).take(places, axis=1)
    lengths = np.array([len(note) for note in notes])
    ends = np.cumsum(lengths)
    starts = ends - lengths
    positions = (np.arange(len(places)) - np.repeat(starts, lengths)).astype(np.float32)
    # Notes say what they are about at the start.
    prominence = 0.6 + 0.4 / (1 + positions / 20)
    pairs = np.minimum(cosines[:-1], np.roll(cosines[1:], -1, axis=1))
    pairs[:, ends - 1] = 0  # A pair does not run on into the next note.
    return _Alignment(
        anywhere=np.maximum.reduceat(cosines, starts, axis=1).T,
        early=np.maximum.reduceat(cosines * prominence, starts, axis=1).T,
        pairs=np.maximum.reduceat(pairs, starts, axis=1).T,
    )
