"""Where a personal memory and the project's disagree, the project's wins."""

from brain.learn.comparison import contradicts
from brain.search.query import Filters
from brain.service import Brain

_CANDIDATES = 8


def note_overruled(brain: Brain) -> None:
    """Record which personal memories this project contradicts. Hooks have no time to judge."""
    brain.refresh()
    condition = "personal AND status != 'archived' AND kind IN ('config', 'dont', 'decision')"
    filters = Filters(project=brain.workspace.filters.project)
    brain.workspace.set_overruled(
        personal.path
        for personal in brain.catalog.select(condition)
        if any(
            not (other.personal or other.proposes) and contradicts(other, personal)
            for other, _ in brain.search(personal.headline, filters, _CANDIDATES)
        )
    )
