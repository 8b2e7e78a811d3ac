"""Memories as the JSON that several front ends return."""

from typing import Any

from brain.api.core import Related, Saved
from brain.memory.guard import guard_as_value
from brain.memory.model import Memory
from brain.recall.frame import STALE_NOTE
from brain.state.learning import Evidence

Json = dict[str, Any]

_MAX_LINE_CHARACTERS = 200
_OPENING_CHARACTERS = 60


def brief(memory: Memory, is_stale: bool = False) -> Json:
    """A line of an index: enough to decide whether to read the memory."""
    line = {
        "name": memory.name,
        "description": memory.description[:_MAX_LINE_CHARACTERS],
        "kind": memory.kind,
        "tags": list(memory.tags),
        "project": memory.project,
    }
    preview = present(preview="" if memory.description else memory.headline)
    return line | preview | _marks(memory, is_stale)


def index_line(memory: Memory, is_stale: bool) -> Json:
    """Like `brief`, for an agent, who pays for each byte: what is usual goes unsaid."""
    line = {"name": memory.name, "description": _summary(memory), "project": memory.project}
    kind = "" if memory.kind == "knowledge" else memory.kind
    return line | present(kind=kind, tags=list(memory.tags)) | _marks(memory, is_stale)


def _summary(memory: Memory) -> str:
    """The description, or else about as much of the opening as a description would take."""
    headline = memory.headline
    if memory.description or len(headline) <= _OPENING_CHARACTERS:
        return headline[:_MAX_LINE_CHARACTERS]
    cut = headline[:_OPENING_CHARACTERS]
    whole_words = cut.rpartition(" ")[0]
    return f"{whole_words if len(whole_words) > len(cut) / 2 else cut}…"


def _marks(memory: Memory, is_stale: bool) -> Json:
    return present(
        status="" if memory.status == "active" else memory.status,
        replaces=memory.replaces,
        personal=memory.personal,
        stale=is_stale,
    )


def detail(memory: Memory, is_stale: bool = False) -> Json:
    whole = {
        "name": memory.name,
        "description": memory.description,
        "kind": memory.kind,
        "tags": list(memory.tags),
        "project": memory.project,
        "content": memory.content,
        "version": memory.version,
        "status": memory.status,
    }
    return whole | present(
        scope=memory.scope,
        anchors=list(memory.anchors),
        stale=is_stale,
        warning=STALE_NOTE if is_stale else "",
        guard=memory.guard and guard_as_value(memory.guard),
        pinned=memory.pinned,
        personal=memory.personal,
        weight=memory.weight if memory.weight > 1 else None,
        replaces=memory.replaces,
        created=memory.created,
    )


def saved_detail(saved: Saved) -> Json:
    return detail(saved.memory) | save_notes(saved)


def save_notes(saved: Saved) -> Json:
    return present(
        redacted=list(saved.redacted),
        twin=saved.twin and saved.twin.name,
        notice=" ".join(saved.notices),
    )


def heard(evidence: list[Evidence]) -> list[Json]:
    return [{"date": item.date, "host": item.host, "quote": item.quote} for item in evidence]


def related_tree(related: list[Related], *, is_first_hop: bool = True) -> list[Json]:
    """Beyond the first hop, a note without a description is known by its name alone."""
    return [
        {
            "name": memory.name,
            "description": _summary(memory) if is_first_hop or memory.description else "",
            "related": related_tree(further, is_first_hop=False),
        }
        for memory, further in related
    ]


def present(**fields: Any) -> Json:
    """The fields that have a value. Empty ones would only cost an agent tokens."""
    return {key: value for key, value in fields.items() if value}
