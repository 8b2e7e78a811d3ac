"""Sentences, and the language that each is in."""

import re

from brain.text import one_line

MAX_SENTENCES = 20  # A longer message is the brief for one task, and its rules end with that task.

_END = r"(?<=[。！？])|(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)(?<! vs\.)\s+|(?<=[!?])(?=[^ -~])"
_BULLET = r"^(?:[-*•]\s+|・|\d{1,2}[.)]\s+)"


def is_japanese(text: str) -> bool:
    return not text.isascii() and any("ぁ" <= c <= "ヿ" or "一" <= c <= "鿿" for c in text)


def sentences(text: str) -> list[str]:
    """Each on one line, without list markers. Punctuation in `code` ends no sentence."""
    found: list[str] = []
    for line in text.splitlines():
        pending = ""
        for part in re.split(_END, re.sub(_BULLET, "", line.strip())):
            pending = f"{pending} {part}"
            if pending.count("`") % 2 == 0:
                found.append(pending)
                pending = ""
        found.append(pending)
    return [one_line(sentence) for sentence in found if sentence.strip()]


def without_quotations(sentence: str) -> str:
    """With each quoted phrase blanked: words that are cited are not meant. Names stay."""
    return re.sub(r'"[^" ]* [^"]*"|“[^” ]* [^”]*”|「[^」]{8,}」(?!って言|と言)', "“…”", sentence)


def overlap(first: str, second: str) -> bool:
    """Whether one of the two passages holds the other."""
    return bool(first and second) and (first in second or second in first)
