"""Where a personal memory and the project's disagree, the project's wins."""

from brain.guards.conflicts import conflicts_of, outranks
from brain.guards.engine import Guards, rules_of
from brain.guards.rules import Rule
from brain.learn.comparison import contradicts
from brain.memory.model import Memory
from brain.search.query import Filters
from brain.service import Brain

_CANDIDATES = 8


def note_overruled(brain: Brain) -> None:
    """Record which personal memories this project contradicts. Hooks only judge guards."""
    brain.refresh()
    condition = "personal AND status != 'archived' AND kind IN ('config', 'dont', 'decision')"
    filters = Filters(project=brain.workspace.filters.project)
    rules = [rule for rule in Guards(brain.workspace).rules if not rule.memory.personal]
    brain.workspace.set_overruled(
        personal.path
        for personal in brain.catalog.select(condition)
        if _loses_every_guard(personal, rules)
        or any(
            not (other.personal or other.proposes) and contradicts(other, personal)
            for other, _ in brain.search(personal.headline, filters, _CANDIDATES)
        )
    )


def _loses_every_guard(personal: Memory, project_rules: list[Rule]) -> bool:
    return bool(personal.guard) and all(
        any(
            found.is_contradiction and outranks(found.other, rule, is_newer=True)
            for found in conflicts_of(rule, project_rules)
        )
        for rule in rules_of([personal])
    )
