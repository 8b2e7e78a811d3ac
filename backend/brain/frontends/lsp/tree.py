"""The sidebar's data, one level at a time."""

from brain.frontends.lsp import protocol
from brain.frontends.lsp.session import Session
from brain.memory.model import KINDS, parse_kind
from brain.search.query import Filters
from brain.service import Brain


def register(session: Session) -> None:
    session.feature(protocol.KINDS_REQUEST)(kinds)
    session.feature(protocol.MEMORIES_REQUEST)(memories)


async def kinds(session: Session, _params: object) -> list[protocol.KindCount]:
    counts = await session.ask(Brain.count_by_kind)
    return [{"kind": kind, "count": counts[kind]} for kind in KINDS if counts.get(kind)]


async def memories(session: Session, params: object) -> list[protocol.MemorySummary]:
    kind = protocol.text_parameter(params, "kind")
    return await session.ask(lambda brain: _of_kind(brain, kind))


def _of_kind(brain: Brain, kind: str) -> list[protocol.MemorySummary]:
    memories = brain.memories(Filters(kind=parse_kind(kind)))
    return [protocol.summarize(brain, memory) for memory in memories]
