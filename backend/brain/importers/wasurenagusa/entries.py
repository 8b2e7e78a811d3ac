"""One of wasurenagusa's entries, and the memory that it becomes."""

from collections.abc import Mapping
from typing import NamedTuple

from brain.memory.model import GLOBAL, Kind, Memory, parse_kind
from brain.memory.names import name_fault, slugify

_LATER_CATEGORIES: dict[str, Kind] = {"dream": "log", "success": "knowledge"}
_PINNED_INTENSITY, _MAX_INTENSITY = 6, 10
# Later versions keep parts of a lesson in fields, spelled `whyCore` or `why_core`.
_DETAIL_LABELS = {
    "scenario": "When:",
    "whycore": "💡",
    "positiveaction": "✅",
    "knowledgegap": "Not known then:",
    "predictedfactors": "Predicted:",
    "actualfactors": "Actual:",
    "predictiondelta": "Difference:",
}


class Entry(NamedTuple):
    """`details` holds any further fields. Those that are part of the lesson join its body."""

    id: str
    category: str
    title: str
    content: str
    timestamp: str = ""
    tags: tuple[str, ...] = ()
    project: str = ""
    scope: str = ""
    intensity: int = 1
    details: Mapping[str, object] = {}
    is_forgotten: bool = False

    def as_memory(self) -> Memory:
        """Its id is its name. Raises InvalidInputError for an unknown category."""
        is_later = self.category in _LATER_CATEGORIES
        is_unusable = bool(self.id and name_fault(self.id))
        return Memory(
            name=slugify(self.id) if is_unusable else self.id,
            aliases=(self.id,) if is_unusable else (),
            description=self.title,
            content=self._body(),
            kind=_LATER_CATEGORIES.get(self.category) or parse_kind(self.category),
            tags=(*self.tags, self.category) if is_later else self.tags,
            scope=self.scope,
            project=GLOBAL if self.project in ("", "unknown") else self.project,
            weight=min(max(self.intensity, 1), _MAX_INTENSITY),
            pinned=self.intensity >= _PINNED_INTENSITY,
            created=self.timestamp[:10],
            updated=self.timestamp,
            status="archived" if self.is_forgotten else "active",
        )

    def _body(self) -> str:
        given = {key.replace("_", "").lower(): value for key, value in self.details.items()}
        lines = [
            f"{label} {text}"
            for key, label in _DETAIL_LABELS.items()
            if (text := _as_text(given.get(key))) and text not in self.content
        ]
        return "\n\n".join(filter(None, [self.content, "\n".join(lines)]))


def read_intensity(intensity: object, importance: object = None) -> int:
    """`importance` is the earlier spelling, with words for values."""
    try:
        return round(float(str(intensity)))
    except (ValueError, OverflowError):
        return 3 if importance == "critical" else 2 if importance else 1


def _as_text(value: object) -> str:
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value or "").strip()
