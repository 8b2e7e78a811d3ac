"""How alike two notes are in meaning, on a scale that allows one cut-off for all notes.

The plain cosine does not: averaged tokens drift towards one direction, so two long, unrelated
notes score higher than two short, related ones. This is the soft cosine of each note's most
telling tokens, in which tokens that are not clearly similar count for nothing.
"""

from typing import NamedTuple

import numpy as np

from brain.memory.model import Memory
from brain.search.embedding import Floats, Tokens
from brain.search.query import Filters, Hit
from brain.search.vectors import VectorIndex

_TELLING_TOKENS = 48
_CHANCE_COSINE = 0.25


class _Gist(NamedTuple):
    tokens: Tokens
    weights: Floats


def alike_in_meaning(memory: Memory, vectors: VectorIndex, candidates: int) -> list[Hit]:
    """The memories whose vectors are nearest to this one's, each with its likeness from 0 to 1."""
    embedded = vectors.embedder.embed([memory])[0]
    ours = _gist(embedded.tokens, vectors)
    our_size = _product(ours, ours, vectors)
    hits = []
    for path, note in vectors.read(vectors.nearest(embedded.vector, Filters(), candidates)).items():
        theirs = _gist(note.tokens, vectors)
        if size := (our_size * _product(theirs, theirs, vectors)) ** 0.5:
            hits.append(Hit(path, min(1.0, _product(ours, theirs, vectors) / size)))
    return hits


def _gist(sequence: Tokens, vectors: VectorIndex) -> _Gist:
    tokens, counts = np.unique(sequence, return_counts=True)
    # In a store of three notes, the subject that two of them share must not count as common.
    rarity = 1 + vectors.rarity(tokens)
    weights = np.sqrt(counts * rarity, dtype=np.float32) * vectors.embedder.importance(tokens)
    weights[vectors.embedder.grammar(tokens)] = 0
    heaviest = np.argsort(-weights, kind="stable")[:_TELLING_TOKENS]
    return _Gist(tokens[heaviest], weights[heaviest])


def _product(first: _Gist, second: _Gist, vectors: VectorIndex) -> float:
    cosines = vectors.embedder.cosines(first.tokens, second.tokens)
    similarity = np.maximum(cosines - _CHANCE_COSINE, 0)
    return float(first.weights @ similarity @ second.weights)
