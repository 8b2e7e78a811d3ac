"""Who acts, and what follows from that."""

from typing import Literal, NamedTuple

from brain.errors import InvalidInputError

By = Literal["person", "agent", "lesson"]


class Actor(NamedTuple):
    """One that `decides` may set `block`, and change a blocking guard or a team's memory. The
    others only propose that, and what they add to a team's store waits in the inbox."""

    decides: bool
    is_always_reviewed: bool
    # In a shared store, whether a memory that names no project is this one's, or `global`.
    saves_for_this_project: bool


_ACTORS: dict[By, Actor] = {
    "person": Actor(decides=True, is_always_reviewed=False, saves_for_this_project=True),
    "agent": Actor(decides=False, is_always_reviewed=False, saves_for_this_project=False),
    "lesson": Actor(decides=False, is_always_reviewed=True, saves_for_this_project=True),
}


def actor(by: By) -> Actor:
    if by not in _ACTORS:
        raise InvalidInputError(f"`by` is one of {', '.join(_ACTORS)}, not {by!r}")
    return _ACTORS[by]
