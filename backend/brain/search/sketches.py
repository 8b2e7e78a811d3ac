"""A first pass over every vector, on one bit for each dimension.

Counting differing signs ranks vectors nearly as their angles do, in a thirty-second of the
memory and time. The few that it picks are then scored exactly.
"""

import json
from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from brain.search.embedding import Floats
from brain.search.query import Filters


def sketch_of(vector: Floats) -> bytes:
    signs = np.packbits(vector > 0).tobytes()
    return signs + bytes(-len(signs) % 8)


class Sketches:
    def __init__(self, dimensions: int) -> None:
        self._bits = np.zeros(((dimensions + 63) // 64, 0), np.uint64)  # A column for each slot.
        self._paths: list[str] = []
        self._labels: list[list[str]] = []
        self._slots: dict[str, int] = {}
        self._slots_by_label: defaultdict[str, set[int]] = defaultdict(set)
        self._last_filtered: tuple[Filters, NDArray[np.intp]] | None = None

    def update(self, rows: Iterable[tuple[str, str | None, bytes | None]]) -> None:
        """Apply rows of path, labels as JSON, and sketch. A removed memory has only a path."""
        self._last_filtered = None
        parsed: dict[str | None, list[str]] = {None: []}
        slots, sketches = [], []
        for path, labels, sketch in rows:
            slot = self._slots.setdefault(path, len(self._paths))
            if slot == len(self._paths):
                self._paths.append(path)
                self._labels.append([])
            if labels is not None and labels not in parsed:
                parsed[labels] = json.loads(labels)
            self._relabel(slot, parsed[labels])
            if sketch is not None:
                slots.append(slot)
                sketches.append(sketch)
        width, capacity = self._bits.shape
        if len(self._paths) > capacity:
            self._bits = np.pad(self._bits, ((0, 0), (0, len(self._paths) - capacity)))
        self._bits[:, slots] = np.frombuffer(b"".join(sketches), np.uint64).reshape(-1, width).T

    def nearest(self, vector: Floats, filters: Filters, limit: int) -> list[str]:
        slots = self._accepted(filters)
        if len(slots) > limit:
            distances = np.zeros(len(self._paths), np.int16)
            wanted = np.frombuffer(sketch_of(vector), np.uint64)
            for row, word in zip(self._bits, wanted, strict=True):
                distances += np.bitwise_count(row ^ word)
            slots = slots[np.argpartition(distances[slots], limit)[:limit]]
        return [self._paths[slot] for slot in slots]

    def _relabel(self, slot: int, labels: list[str]) -> None:
        for label in self._labels[slot]:
            self._slots_by_label[label].discard(slot)
        for label in labels:
            self._slots_by_label[label].add(slot)
        self._labels[slot] = labels

    def _accepted(self, filters: Filters) -> NDArray[np.intp]:
        if self._last_filtered is None or self._last_filtered[0] != filters:
            accepted = np.array([bool(labels) for labels in self._labels], bool)
            for choice in filters.requirements():
                labelled = np.zeros_like(accepted)
                for label in choice:
                    labelled[list(self._slots_by_label.get(label, ()))] = True
                accepted &= labelled
            self._last_filtered = (filters, np.flatnonzero(accepted))
        return self._last_filtered[1]
