"""Whether a host will read a config file. Hosts are stricter than Brain, and refuse silently."""

from collections.abc import Iterator
from typing import NamedTuple

from brain.wiring.jsonc import Document, Keys

_TYPE_NAMES = {
    dict: "an object",
    list: "a list",
    str: "a string",
    bool: "true or false",
    int: "a number",
}


class Requirements(NamedTuple):
    """What a host asks of one file, besides standard JSON.

    `is_verified` means that the real host was seen to ignore a file that falls short. `types`
    apply to the settings that are present. `off_switch` is a setting that disables our entries.
    """

    is_verified: bool = False
    allows_byte_order_mark: bool = False
    types: tuple[tuple[Keys, type], ...] = ()
    required: tuple[str, ...] = ()
    off_switch: str = ""
    allows_comments: bool = False


def objection(document: Document, requirements: Requirements) -> str:
    """Why the host would not use our entries in `document`, or nothing."""
    if faults := list(_faults(document, requirements)):
        verb = "ignores" if requirements.is_verified else "may ignore"
        return f"the agent {verb} the whole file, because {' and '.join(faults[:3])}"
    if requirements.off_switch and document.get((requirements.off_switch,)) is True:
        return f'"{requirements.off_switch}" is true, so the agent runs no hook'
    return ""


def _faults(document: Document, requirements: Requirements) -> Iterator[str]:
    for line, what in document.nonstandard_syntax():
        if not (requirements.allows_comments and what == "a comment"):
            yield f"line {line} has {what}"
    if document.text.startswith("\ufeff") and not requirements.allows_byte_order_mark:
        yield "it begins with a byte order mark"
    for key in requirements.required:
        if document.get((key,)) is None:
            yield f'it has no "{key}"'
    for keys, expected in requirements.types:
        if (value := document.get(keys)) is not None and not isinstance(value, expected):
            yield f'"{".".join(map(str, keys))}" is not {_TYPE_NAMES[expected]}'
