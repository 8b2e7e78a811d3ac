"""Which earlier memory a section is, after it has been edited, renamed or moved."""

import re
from itertools import pairwise
from typing import NamedTuple

from brain.importers.batch import digest
from brain.memory.model import Memory
from brain.memory.sanitize import redacted
from brain.text import one_line

FOLLOWS, REMOVED, RESTORED = "follows", "removed", "restored"

_ALIKE = 0.5


class Stamp(NamedTuple):
    """Checksums of a section as it was imported. They tell the user's changes from the file's.

    `anchors` covers all that says when it applies. `fate` is `follows`, or empty if the first
    release imported it. Once the section has left its file it is `removed`, or `restored` if the
    user wants it.
    """

    content: str = ""
    description: str = ""
    kind: str = ""
    anchors: str = ""
    fate: str = ""

    @classmethod
    def of(cls, memory: Memory) -> "Stamp":
        # To put back a harmless value is no edit of what was imported.
        plain = cls.of(memory._replace(harmless=())) if memory.harmless else None
        if plain and plain.content == cls.on(memory).content:
            return plain
        saved = redacted(memory)[0]
        content, description = (one_line(t) for t in (saved.content, saved.description))
        anchors = digest(" ".join(saved.anchors) + "?" * saved.on_request)[:4]
        return cls(digest(content), digest(description)[:4], saved.kind, anchors, FOLLOWS)

    @classmethod
    def on(cls, memory: Memory) -> "Stamp":
        return cls(*memory.imported_digest.split("-")[: len(cls._fields)])

    def matches(self, section: "Stamp") -> bool:
        """Whether a memory with this stamp was made from the section as it is now."""
        is_same = (self.content, self.anchors) == (section.content, section.anchors)
        return is_same and self.fate in (FOLLOWS, "")

    def __str__(self) -> str:
        return "-".join(filter(None, self))


def pair_up(sections: list[Memory], earlier: list[Memory]) -> dict[int, str]:
    """For each section that has been imported before, the origin that it got then."""
    if not sections:
        return {}
    known = [(memory, Stamp.on(memory), _phrases(memory)) for memory in earlier]
    scored = []
    for index, section in enumerate(sections):
        stamp, phrases = Stamp.on(section), _phrases(section)
        for memory, was, its_phrases in known:
            likeness = 2 * len(phrases & its_phrases) / (len(phrases) + len(its_phrases) or 1)
            score = 2 if stamp.content == was.content else likeness
            if section.imported_from == memory.imported_from:
                score += _ALIKE
            if score >= _ALIKE:
                scored.append((-score, index, memory.imported_from))
    pairs: dict[int, str] = {}
    taken = set()
    for _, index, origin in sorted(scored):
        if index not in pairs and origin not in taken:
            pairs[index] = origin
            taken.add(origin)
    return pairs


def _phrases(memory: Memory) -> set[tuple[str, str]]:
    """Pairs of neighbouring words, or of characters in Japanese, outside headings."""
    body = re.sub(r"(?m)^#+ .*", "", memory.content.lower())
    return set(pairwise(["", *re.findall(r"[a-z0-9]+|\w", body)]))
