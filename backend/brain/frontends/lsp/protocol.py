"""What Brain adds to LSP. The other side is extension/src/protocol.ts."""

from typing import TypedDict

from pygls.exceptions import JsonRpcInvalidParams

from brain.memory.model import Kind, Memory
from brain.service import Brain

KINDS_REQUEST = "brain/kinds"
MEMORIES_REQUEST = "brain/memories"
SEARCH_REQUEST = "brain/search"
STORE_CHANGED = "brain/storeChanged"


class KindCount(TypedDict):
    kind: Kind
    count: int


class MemorySummary(TypedDict):
    name: str
    headline: str
    kind: Kind
    tags: list[str]
    uri: str


def summarize(brain: Brain, memory: Memory) -> MemorySummary:
    return {
        "name": memory.name,
        "headline": memory.headline,
        "kind": memory.kind,
        "tags": list(memory.tags),
        "uri": uri_of(brain, memory),
    }


def uri_of(brain: Brain, memory: Memory) -> str:
    return (brain.store.root / memory.path).as_uri()


def text_parameter(params: object, name: str) -> str:
    """A required string. pygls validates the parameters of standard requests only."""
    value = getattr(params, name, None)
    if not isinstance(value, str):
        raise JsonRpcInvalidParams(f"{name} must be a string")
    return value
