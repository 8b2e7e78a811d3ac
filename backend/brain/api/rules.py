"""Every rule of a project, and how far Brain can make an agent keep it."""

from collections import defaultdict
from typing import Literal, NamedTuple, get_args

from brain.guards.conflicts import suspended_by
from brain.guards.engine import Guards
from brain.memory.activities import FILES
from brain.memory.model import Guard, Memory
from brain.memory.origins import is_for_some_files, is_told_unasked
from brain.memory.reminders import guards_of
from brain.memory.rule_lines import rule_lines
from brain.recall.reminders import foremost, repeated
from brain.recall.snapshot import Snapshot
from brain.service import Brain

RuleStatus = Literal["enforced", "reminded", "told"]
STATUSES: tuple[RuleStatus, ...] = get_args(RuleStatus)


class RuleRow(NamedTuple):
    """`activities` names the work at whose start a reminded rule is said again."""

    memory: Memory
    text: str
    heading: str
    status: RuleStatus
    guards: tuple[Guard, ...]
    activities: tuple[str, ...] = ()


def all_rules(brain: Brain) -> list[RuleRow]:
    """One row for each rule, also for each one inside an imported section."""
    workspace = brain.workspace
    memories = [m for m in brain.memories(workspace.filters) if not m.proposes]
    if not memories:
        return []
    in_force = Guards(workspace).rules
    standing = {
        (r.memory.path, r.guard) for r in in_force if not suspended_by(workspace, r, in_force)
    }
    snapshot = Snapshot(workspace)
    reminded = _activities_by_rule(snapshot)
    rows = []
    for memory in memories:
        is_told_with_files = is_for_some_files(memory) and is_told_unasked(memory)
        for text, heading in () if workspace.overrules(memory) else rule_lines(memory):
            if text in snapshot.lifted.of(memory):
                continue
            row = RuleRow(memory, text, heading, "told", guards_of(memory, text))
            activities = reminded[text] or ([FILES] if is_told_with_files else [])
            if any((memory.path, guard) in standing for guard in row.guards):
                row = row._replace(status="enforced")
            elif activities:
                row = row._replace(status="reminded", activities=tuple(dict.fromkeys(activities)))
            rows.append(row)
    return rows


def _activities_by_rule(snapshot: Snapshot) -> defaultdict[str, list[str]]:
    """Asks as the hook does, so a rule that others crowd out does not count as reminded."""
    found = defaultdict(list)
    for activity in snapshot.catalog.values("activity"):
        for _, reminder in foremost(snapshot, activity):
            found[reminder.text].append(activity)
    for _, reminder in repeated(snapshot):
        found[reminder.text].append(reminder.activity)
    return found
