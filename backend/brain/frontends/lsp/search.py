"""Search as you type."""

from brain.frontends.lsp import protocol
from brain.frontends.lsp.session import Session
from brain.service import Brain

MAX_RESULTS = 20


def register(session: Session) -> None:
    session.feature(protocol.SEARCH_REQUEST)(search)


async def search(session: Session, params: object) -> list[protocol.MemorySummary]:
    query = protocol.text_parameter(params, "query")
    return await session.ask(lambda brain: _find(brain, query))


def _find(brain: Brain, query: str) -> list[protocol.MemorySummary]:
    """The best matches; before anything is typed, the newest memories."""
    if query.strip():
        memories = [match.memory for match in brain.search(query, limit=MAX_RESULTS)]
    else:
        memories = brain.memories(limit=MAX_RESULTS)
    return [protocol.summarize(brain, memory) for memory in memories]
