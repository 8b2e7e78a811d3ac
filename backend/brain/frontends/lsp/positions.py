"""Finding the identifier at a position that an editor sent."""

import re
from typing import NamedTuple

from lsprotocol import types
from pygls.workspace import TextDocument

# LSP's line ends. `TextDocument.lines` also splits at form feeds and Unicode separators.
_LINE_END = re.compile(r"\r\n|\r|\n")
# Japanese has no spaces, so a name also ends where CJK text begins.
_CJK = r"\u3005-\u30ff\u3400-\u9fff\uac00-\ud7af\uff66-\uff9f"
_IDENTIFIER = re.compile(rf"[^\W{_CJK}]+")


class Identifier(NamedTuple):
    text: str
    range: types.Range


def identifier_at(document: TextDocument, position: types.Position) -> Identifier | None:
    lines = _LINE_END.split(document.source)
    if position.line >= len(lines):
        return None
    codec = document.position_codec
    column = codec.position_from_client_units(lines, position).character
    for word in _IDENTIFIER.finditer(lines[position.line]):
        if word.start() <= column <= word.end():
            start, end = (
                codec.position_to_client_units(lines, types.Position(position.line, offset))
                for offset in word.span()
            )
            return Identifier(word[0], types.Range(start, end))
    return None
