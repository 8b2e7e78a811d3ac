"""The map's data: one memory, and two hops around it. The other side is extension/src/map.ts."""

from typing import TypedDict

from brain.api.browsing import are_linked
from brain.api.core import Brain, Related
from brain.frontends.lsp import protocol
from brain.frontends.lsp.session import Session
from brain.memory.model import Memory


class Branch(TypedDict):
    """A neighbour. Unless it is `linked` with the memory before it, the two are only alike."""

    memory: protocol.Json
    linked: bool
    branches: list["Branch"]


class MemoryMap(TypedDict):
    centre: protocol.Json
    text: str
    branches: list[Branch]


def register(session: Session) -> None:
    session.answer("map", memory_map)


def memory_map(brain: Brain, params: object) -> MemoryMap | None:
    """The map around `name`, or else around the newest memory. An empty store has none."""
    name = protocol.optional_text(params, "name")
    centre = next(iter(brain.memories(limit=1)), None) if name is None else brain.get(name)
    if centre is None:
        return None
    return {
        "centre": protocol.summarize(centre),
        "text": centre.content,
        "branches": _branches(brain, centre, brain.related(centre, hops=2)),
    }


def _branches(brain: Brain, parent: Memory, related: list[Related]) -> list[Branch]:
    return [
        {
            "memory": protocol.summarize(memory),
            "linked": are_linked(brain.workspace, parent, memory),
            "branches": _branches(brain, memory, further),
        }
        for memory, further in related
    ]
