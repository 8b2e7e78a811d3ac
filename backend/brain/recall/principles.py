"""Principles as an agent is told them, true to the rules as they are now."""

import zlib
from typing import NamedTuple

from brain.memory.model import Memory
from brain.recall.frame import length, reminder_entry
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
    """The saved principles without the rules that have since been forgotten or changed.

    A rule that several of them draw on stands under the first.
    """
    checksums = {rule.name: checksum(rule) for rule in rules}
    unplaced = {rule.name: rule for rule in rules}
    principles = []
    for theme, text, sources in saved:
        standing = [name for name, condensed in sources.items() if checksums.get(name) == condensed]
        if len(standing) < len(sources):
            text = ""  # It may still say what the missing rule said.
        if own := [unplaced.pop(name) for name in standing if name in unplaced]:
            principles.append(CurrentPrinciple(theme, text, own))
    return principles


def principle_entry(principle: CurrentPrinciple, room: int) -> str:
    """The principle with as many of its sources as fit.

    One that has no text is a mere group of like rules: it gets no heading, only their headlines.
    """
    theme, text, rules = principle
    listed = listed_rules(principle, room)
    left = len(rules) - len(listed)
    if text:
        more = f" and {left} more" if left else ""
        return f"- {theme}: {text} From:{''.join(f' [{rule.name}]' for rule in listed)}{more}"
    more = f" ({left} more like this)" if left else ""
    return "\n".join(map(_headline_entry, listed)) + more


def listed_rules(principle: CurrentPrinciple, room: int) -> list[Memory]:
    """The sources that the principle's entry has room for. A group always shows one."""
    theme, text, rules = principle
    room -= length(f"- {theme}: {text} From: and 999 more" if text else " (999 more like this)")
    listed = []
    for rule in rules:
        cost = 1 + length(f"[{rule.name}]" if text else _headline_entry(rule))
        if cost <= room:
            listed.append(rule)
            room -= cost
    return listed if listed or text else rules[:1]


def _headline_entry(rule: Memory) -> str:
    return reminder_entry(rule, rule.headline)
