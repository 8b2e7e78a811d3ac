"""Hovering over an identifier shows the memories that mention it."""

from lsprotocol import types

from brain.frontends.lsp.markdown import inert_line, inert_text
from brain.frontends.lsp.positions import identifier_at
from brain.frontends.lsp.protocol import uri_of
from brain.frontends.lsp.session import Session
from brain.memory.model import Memory
from brain.service import Brain

MAX_MEMORIES = 3
MAX_CHARACTERS = 600


def register(session: Session) -> None:
    session.feature(types.TEXT_DOCUMENT_HOVER)(hover)


async def hover(session: Session, params: types.HoverParams) -> types.Hover | None:
    document = session.workspace.get_text_document(params.text_document.uri)
    identifier = identifier_at(document, params.position)
    if identifier is None:
        return None
    text = await session.ask(lambda brain: _describe(brain, identifier.text))
    if not text:
        return None
    return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, text), identifier.range)


def _describe(brain: Brain, identifier: str) -> str:
    memories = brain.mentioning(identifier)
    cards = [_card(memory, uri_of(brain, memory)) for memory in memories[:MAX_MEMORIES]]
    if len(memories) > MAX_MEMORIES:
        cards.append(f"and {len(memories) - MAX_MEMORIES} more in Brain")
    return "\n\n---\n\n".join(cards)


def _card(memory: Memory, uri: str) -> str:
    parts = [
        f"**{inert_line(_shortened(memory.headline))}**",
        inert_text(_shortened(memory.content)),
        f"Brain · {memory.kind} · [{inert_line(memory.name)}]({uri})",
    ]
    return "\n\n".join(filter(None, parts))


def _shortened(text: str) -> str:
    return text if len(text) <= MAX_CHARACTERS else text[:MAX_CHARACTERS] + "…"
