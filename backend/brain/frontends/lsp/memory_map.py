"""The map's data: one memory, and two hops around it. The other side is extension/src/map.ts."""

from typing import TypedDict

from brain.frontends.lsp import protocol
from brain.frontends.lsp.session import Session
from brain.memory.markdown import wikilinks
from brain.memory.model import Memory
from brain.memory.names import name_key, slugify
from brain.service import Brain
from brain.service.reading import Related

MAP_REQUEST = "brain/map"


class Branch(TypedDict):
    """A neighbour. Unless it is `linked` with the memory before it, the two are only alike."""

    memory: protocol.MemorySummary
    linked: bool
    branches: list["Branch"]


class MemoryMap(TypedDict):
    centre: protocol.MemorySummary
    text: str
    branches: list[Branch]


def register(session: Session) -> None:
    session.feature(MAP_REQUEST)(memory_map)


async def memory_map(session: Session, params: object) -> MemoryMap | None:
    """The map around `name`, or else around the newest memory. An empty store has none."""
    is_named = getattr(params, "name", None) is not None
    name = protocol.text_parameter(params, "name") if is_named else None
    return await session.ask(lambda brain: _around(brain, name))


def _around(brain: Brain, name: str | None) -> MemoryMap | None:
    centre = next(iter(brain.memories(limit=1)), None) if name is None else brain.get(name)
    if centre is None:
        return None
    return {
        "centre": protocol.summarize(brain, centre),
        "text": centre.content,
        "branches": _branches(brain, centre, brain.related(centre, hops=2)),
    }


def _branches(brain: Brain, parent: Memory, related: list[Related]) -> list[Branch]:
    return [
        {
            "memory": protocol.summarize(brain, memory),
            "linked": _links_to(parent, memory) or _links_to(memory, parent),
            "branches": _branches(brain, memory, further),
        }
        for memory, further in related
    ]


def _links_to(source: Memory, target: Memory) -> bool:
    return any(
        name_key(target.name) in (name_key(link), name_key(slugify(link)))
        for link in wikilinks(source.content)
    )
