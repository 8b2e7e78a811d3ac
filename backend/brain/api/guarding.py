"""Who may set which guard, and where it then applies."""

from collections.abc import Mapping
from typing import Any

from brain.api.actors import Actor
from brain.errors import InvalidInputError
from brain.memory.guard import guard_as_mapping, read_guard
from brain.memory.model import GLOBAL, Guard, Memory
from brain.service import Brain

_TARGETS = {"command", "code", "path"}


def resolved_guard(given: Mapping[str, Any], current: Memory) -> Guard | None:
    """The guard that is to replace `current`'s. It keeps the level, unless it names one."""
    if not any(given.values()):
        return None
    level = given.get("level") or (current.guard.level if current.guard else None)
    return read_guard({**given, "level": level})


def amended_guard(current: Memory, given: Mapping[str, Any]) -> dict[str, Any]:
    """`current`'s guard with the `given` keys. Another kind of target starts a new guard."""
    kept = guard_as_mapping(current.guard) if current.guard else {}
    if given.keys() & _TARGETS - kept.keys():
        return dict(given)
    if not kept:
        raise InvalidInputError(
            f"{current.name!r} has no guard yet; give it one with --command, --code or --path"
        )
    return {**kept, **given}


def within_rights(memory: Memory, who: Actor) -> tuple[Memory, str]:
    """The memory with a guard that `who` may set, and a warning if that is a weaker one."""
    if who.decides or not (memory.guard and memory.is_blocking):
        return memory, ""
    lowered = memory._replace(guard=memory.guard._replace(level="remind"))
    return lowered, "The guard is saved as `remind`: only the user can make it `block`."


def confined(brain: Brain, memory: Memory) -> Memory:
    """Keep a new guard from stopping other projects' agents just because `global` is a default."""
    here = brain.workspace.filters.project
    spreads = here and memory.guard and memory.project == GLOBAL and not memory.personal
    return memory._replace(guard_project=here) if spreads else memory
