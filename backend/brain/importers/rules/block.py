"""The part of AGENTS.md that `brain export` owns."""

import re

from brain.errors import InvalidInputError

BEGIN = "<!-- brain:begin -->"
END = "<!-- brain:end -->"

_MARKER = re.compile(r"(?m)(?:^|(?<=\r))[ \t]*(<!-- *brain:(begin|end) *-->)[ \t]*(?=[\r\n]|\Z)")


def find_block(text: str) -> tuple[int, int] | None:
    """Where the block lies, markers included. Raises InvalidInputError if they do not pair up."""
    markers = list(_MARKER.finditer(text))
    if not markers:
        return None
    if [marker[2] for marker in markers] != ["begin", "end"]:
        found = (f"{m[2]} on line {text.count(chr(10), 0, m.start()) + 1}" for m in markers)
        raise InvalidInputError(
            f"its markers are broken ({', '.join(found)}); leave one {BEGIN} and then one {END}"
        )
    return markers[0].start(1), markers[1].end(1)


def without_block(text: str) -> str:
    span = find_block(text)
    return text[: span[0]] + text[span[1] :] if span else text


def without_markers(text: str) -> str:
    """`text`, unable to open or close a block."""
    return _MARKER.sub(lambda marker: marker[0].replace("<", "&lt;"), text)
