"""Search as you type."""

from brain.api.core import Brain, Filters
from brain.api.finding import find
from brain.frontends.lsp import protocol
from brain.frontends.lsp.session import Session

MAX_RESULTS = 20


def register(session: Session) -> None:
    session.answer("search", search)


def search(brain: Brain, params: object) -> list[protocol.Json]:
    """The best matches; before anything is typed, the newest memories."""
    if query := protocol.text_parameter(params, "query").strip():
        memories = [found.memory for found in find(brain, query, Filters(), MAX_RESULTS)]
    else:
        memories = brain.memories(limit=MAX_RESULTS)
    return [protocol.summarize(memory) for memory in memories]
