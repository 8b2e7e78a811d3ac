"""The single rules in a memory. An imported section often holds many."""

import re
from typing import NamedTuple

from brain.memory.model import Memory
from brain.memory.origins import source_of

_ITEM = re.compile(r"(?m)^\s*(?:[-*+]|\d+[.)])\s+(.+)")


class RuleLine(NamedTuple):
    """`text` is what a guard's `rule` key holds. `heading` is what it stands under, if anything."""

    text: str
    heading: str = ""


def rule_lines(memory: Memory) -> list[RuleLine]:
    if source_of(memory):
        return [RuleLine(item.strip()) for item in _ITEM.findall(memory.content)]
    return [RuleLine(memory.headline)] if memory.kind == "dont" or memory.guard else []
