"""Hovering over an identifier shows the memories that are anchored to it or mention it."""

from contextlib import suppress
from datetime import date
from pathlib import Path

from lsprotocol import types

from brain.api.anchoring import anchor_states
from brain.api.browsing import about_identifier
from brain.frontends.lsp.commands import link
from brain.frontends.lsp.markdown import inert_line, inert_text
from brain.frontends.lsp.session import Session
from brain.memory.model import Memory
from brain.workspace import Workspace

MAX_MEMORIES = 3
MAX_CHARACTERS = 600

_KIND_WORDS = {"dont": "don't", "config": "setting"}
_STATES = {"gone": "its code is gone", "changed": "its code has changed"}


def register(session: Session) -> None:
    session.feature(types.TEXT_DOCUMENT_HOVER)(hover)


async def hover(session: Session, params: types.HoverParams) -> types.Hover | None:
    buffer = session.buffer(params.text_document.uri)
    identifier = buffer.identifier_at(params.position)
    if identifier is None:
        return None
    text = await session.peek(lambda w: _describe(session, w, buffer.path, identifier.text))
    if not text:
        return None
    return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, text), identifier.range)


def _describe(session: Session, workspace: Workspace, file: Path, identifier: str) -> str:
    memories = about_identifier(workspace, file, identifier)
    shown = anchor_states(workspace, memories[:MAX_MEMORIES], quick=True)
    cards = [_card(session, memory, {found.state for found in states}) for memory, states in shown]
    if len(memories) > MAX_MEMORIES:
        cards.append(session.say("and {} more in Brain", len(memories) - MAX_MEMORIES))
    return "\n\n---\n\n".join(cards)


def _card(session: Session, memory: Memory, states: set[str]) -> str:
    warnings = [f"⚠ {session.say(words)}" for state, words in _STATES.items() if state in states]
    kind = session.say(_KIND_WORDS.get(memory.kind, memory.kind))
    facts = ["Brain", kind, _age(session, memory), *warnings[:1]]
    if "moved" in states:
        facts.append(session.say("its code has moved"))
    if memory.status == "inbox":
        facts.append(session.say("unreviewed"))
    if memory.personal:
        facts.append(session.say("personal"))
    if session.is_extension:
        is_unsettled = states - {"fresh", "absent"}
        actions = ["Open", "Confirm", "Forget"] if is_unsettled else ["Open", "Forget"]
        facts += [link(session, session.say(action), action.lower(), memory) for action in actions]
    else:
        facts.append(f"[{inert_line(memory.name)}]({Path(memory.path).as_uri()})")
    parts = [
        f"**{inert_line(_shortened(memory.headline))}**",
        inert_text(_shortened(memory.content)),
        " · ".join(filter(None, facts)),
    ]
    return "\n\n".join(filter(None, parts))


def _age(session: Session, memory: Memory) -> str:
    with suppress(ValueError):
        days = (date.today() - date.fromisoformat((memory.updated or memory.created)[:10])).days
        if days < 2:
            return session.say("yesterday" if days == 1 else "today")
        if days < 60:
            return session.say("{} days ago", days)
        if days < 730:
            return session.say("{} months ago", days // 30)
        return session.say("{} years ago", days // 365)
    return ""


def _shortened(text: str) -> str:
    return text if len(text) <= MAX_CHARACTERS else text[:MAX_CHARACTERS] + "…"
