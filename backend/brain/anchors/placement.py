"""Where anchors stand in a text that may not be saved, and which anchors a text offers."""

from contextlib import closing
from typing import NamedTuple

from brain.anchors.freshness import AnchorState, Freshness
from brain.anchors.snippets import Span, find_snippet, is_snippet
from brain.anchors.symbols import Symbol, symbols_in
from brain.memory.anchor import split_anchor
from brain.memory.model import Memory
from brain.workspace import Workspace

_MAX_SNIPPET_CHARACTERS = 120


class Placement(NamedTuple):
    """`span` covers a symbol's name or a snippet. It is None for a whole file, or lost code."""

    memory: Memory
    state: AnchorState
    span: Span | None


def placements(workspace: Workspace, path: str, text: str) -> list[Placement]:
    """The anchors that name this very file. Their states are those of the file on disk."""
    with closing(Freshness(workspace)) as freshness:
        here = [
            (memory, state)
            for memory in freshness.anchored_to(path)
            for state in freshness.states(memory)
            if split_anchor(state.current)[0] == path
        ]
    symbols = (symbols_in(path, text) or []) if here else []
    return [Placement(m, s, span_of(split_anchor(s.current)[1], text, symbols)) for m, s in here]


def span_of(target: str, text: str, symbols: list[Symbol]) -> Span | None:
    if is_snippet(target):
        return find_snippet(target, text)
    name = target.replace("::", ".")
    exact = [symbol for symbol in symbols if symbol.name == name]
    found = exact or [symbol for symbol in symbols if name and symbol.name.endswith(f".{name}")]
    return found[0].name_span if found else None


def anchor_for(path: str, text: str, selection: Span) -> str:
    """The innermost symbol around a selection; else a line of it, quoted; else the file."""
    lines = text.split("\n")[selection.start_line : selection.end_line + 1]
    first = next((n for n, line in enumerate(lines) if line.strip()), 0) + selection.start_line
    # A selection that ends at the start of a line holds nothing of that line.
    last = max(first, selection.end_line if selection.end_character else selection.end_line - 1)
    around = [
        symbol
        for symbol in symbols_in(path, text) or []
        if symbol.span.start_line <= first and last <= symbol.span.end_line
    ]
    if around:
        return f"{path}#{max(around, key=lambda symbol: symbol.span[:2]).name}"
    snippet = " ".join(lines[first - selection.start_line].split()) if lines else ""
    is_usable = 3 < len(snippet) <= _MAX_SNIPPET_CHARACTERS and selection[:2] != selection[2:]
    return f'{path}#"{snippet}"' if is_usable else path
