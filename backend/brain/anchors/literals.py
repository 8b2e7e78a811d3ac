"""Strings and numbers by their value, whichever way they are written."""

import re

_STRING_OPENING = re.compile(r"""([A-Za-z]*)(#*)("{3}|'{3}|["'`])""")
_ESCAPE = re.compile(r"\\(x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U000[0-9a-fA-F]{5}|N\{[^}]*\}|.)", re.S)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "\n": "", "\\": "\\", "'": "'", '"': '"', "`": "`"}
_DECIMAL = re.compile(r"((?:\d+\.\d*|\.\d+)(?:e[+-]?\d+)?|\d+e[+-]?\d+)([a-z]\w*)?")


def string_delimiters(literal: str) -> tuple[str, int, int]:
    """A literal's prefix in lower case, and the lengths of its opening and its closing."""
    opening = _STRING_OPENING.match(literal)
    if not opening:
        return "", 0, 0
    return opening[1].lower(), opening.end(), len(opening[2]) + len(opening[3])


def unescaped(text: str) -> str:
    return _ESCAPE.sub(_character, text)


def number_value(literal: str, *, has_integers: bool) -> str:
    """Where a language `has_integers`, 1.0 is not 1."""
    spelled = literal.lower().replace("_", "")
    if not (decimal := _DECIMAL.fullmatch(spelled)):
        return spelled
    value = repr(float(decimal[1]))
    return (value if has_integers else value.removesuffix(".0")) + (decimal[2] or "")


def _character(escape: re.Match[str]) -> str:
    code = escape[1]
    if len(code) == 1:
        return _ESCAPED.get(code, escape[0])
    return escape[0].upper() if code[0] == "N" else chr(int(code[1:], 16))
