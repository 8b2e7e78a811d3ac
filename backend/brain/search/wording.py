"""How much of a query's exact wording a note has, small words and word order included."""

import zlib
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from brain.search.analysis import terms

Wording = NDArray[np.uint32]

_MAX_QUERY_TERMS = 96


class Echo(NamedTuple):
    """For each note, the share of the query's terms, and of its adjacent pairs, that it has."""

    terms: NDArray[np.float64]
    pairs: NDArray[np.float64]


def wording_of(text: str) -> Wording:
    """A checksum for each term, in order. Never empty."""
    return np.array([*map(_checksum, terms(text))] or [0], np.uint32)


def echo(query: str, notes: list[Wording]) -> Echo:
    lengths = np.array([len(note) for note in notes])
    ends = np.cumsum(lengths)
    same = wording_of(query)[:_MAX_QUERY_TERMS, None] == np.concatenate(notes)
    pairs = same[:-1] & np.roll(same[1:], -1, axis=1)
    pairs[:, ends - 1] = False  # A pair does not run on into the next note.
    return Echo(_share(same, ends - lengths), _share(pairs, ends - lengths))


def _share(matches: NDArray[np.bool_], starts: NDArray[np.intp]) -> NDArray[np.float64]:
    found = np.logical_or.reduceat(matches, starts, axis=1)
    share: NDArray[np.float64] = found.sum(axis=0) / max(1, len(matches))
    return share


@lru_cache(maxsize=1 << 15)
def _checksum(term: str) -> int:
    return zlib.crc32(term.encode())
