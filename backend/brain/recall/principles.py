"""Principles as an agent is told them, true to the rules as they are now."""

import zlib
from typing import NamedTuple

from brain.memory.model import Memory
from brain.recall.frame import length
from brain.recall.snapshot import Snapshot
from brain.state.principles import Principle

MAX_PRINCIPLES = 6
# Only the foremost rules are condensed. Beyond these, a rule is left to search and recall.
MAX_CONDENSED_RULES = 300


class CurrentPrinciple(NamedTuple):
    theme: str
    text: str
    rules: list[Memory]


def checksum(rule: Memory) -> int:
    return zlib.crc32(f"{rule.description}\n{rule.content}".encode())


def condensable_rules(snapshot: Snapshot) -> tuple[list[Memory], int]:
    """The rules that are not pinned, most important first, and how many there are in all."""
    return snapshot.most_important("kind = 'dont' AND NOT pinned", MAX_CONDENSED_RULES)


def current_principles(saved: list[Principle], rules: list[Memory]) -> list[CurrentPrinciple]:
    """The saved principles without the rules that have since been forgotten or changed."""
    by_name = {rule.name: rule for rule in rules}
    principles = []
    for theme, text, sources in saved:
        standing = [
            rule
            for name, condensed in sources.items()
            if (rule := by_name.get(name)) and checksum(rule) == condensed
        ]
        if len(standing) < len(sources):
            # Its wording may still say what the missing rule said.
            theme, text = "Related rules", ""
        if standing:
            principles.append(CurrentPrinciple(theme, text, standing))
    return principles


def principle_entry(principle: CurrentPrinciple, room: int) -> str:
    """The principle with as many of its sources as fit: by name, or in full if it has no text."""
    theme, text, rules = principle
    line = f"- {theme}: {text} From:" if text else f"- {theme}:"
    named = 0
    for rule in rules:
        source = f" [{rule.name}]" if text else f"\n  [{rule.name}] {rule.headline}"
        if length(line + source) + len(" and 999 more") <= room:
            line += source
            named += 1
    return line if named == len(rules) else f"{line} and {len(rules) - named} more"
