"""Every rule of a project, and how far Brain can make an agent keep it."""

from typing import Literal, NamedTuple

from brain.memory.model import Guard, Memory
from brain.memory.origins import source_of
from brain.memory.rule_lines import rule_lines
from brain.service import Brain


class RuleRow(NamedTuple):
    memory: Memory
    text: str
    heading: str
    status: Literal["enforced", "reminded", "told"]
    guards: tuple[Guard, ...]


def all_rules(brain: Brain) -> list[RuleRow]:
    """One row for each rule, also for each one inside an imported section."""
    rows = []
    for memory in brain.memories(brain.workspace.filters):
        for text, heading in () if memory.proposes else rule_lines(memory):
            guards = tuple(
                g for g in memory.guards if not source_of(memory) or g.get("rule") == text
            )
            rows.append(RuleRow(memory, text, heading, "enforced" if guards else "told", guards))
    return rows
