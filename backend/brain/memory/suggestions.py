"""Header lines that look meant for Brain but are mistyped, each with what was probably meant.

A header may hold any other tool's keys, so an unknown key alone is never reported.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from brain.memory.fields import FIELDS
from brain.memory.guard_language import KEYS
from brain.memory.header import Header
from brain.memory.model import Memory, Problem
from brain.memory.spelling import intended

_KNOWN = {"name", "title", *(field.key for field in FIELDS)}
# The keys that people type. Brain writes the rest.
_TYPED_BY_HAND = (
    *("description", "title", "kind", "tags", "scope", "project", "aliases", "anchors"),
    *("guard", "pinned", "on_request", "harmless", "weight", "replaces"),
)
_OTHER_TOOLS_KEYS = {
    *("projects", "project_id", "projectid", "protect", "scopes", "scoped", "weights", "titles"),
    *("tile", "replace", "replaced", "places", "request", "requests", "harness", "descriptor"),
}
_GUARD_PATTERNS = ("command", "code", "path")
_WRONG_COLON = re.compile(r"(\s*)([\w-]+)(\s*[：;；=]|\s+(?=[^\s:：]))")


def suggestions(header: Header, memory: Memory) -> list[Problem]:
    found = [*_misspelled_keys(header), *_stray_guard_keys(header, memory), *_wrong_colons(header)]
    return sorted(found, key=lambda problem: problem.line)


def _misspelled_keys(header: Header) -> Iterator[Problem]:
    for key in header.values:
        if meant := _intended_key(key):
            yield Problem(f"`{key}` has no effect. Did you mean `{meant}`?", header.line_of(key))


@lru_cache(maxsize=1024)
def _intended_key(key: str) -> str | None:
    if key in _KNOWN or key in _OTHER_TOOLS_KEYS:
        return None
    return intended(unicodedata.normalize("NFKC", key), _TYPED_BY_HAND)


def _stray_guard_keys(header: Header, memory: Memory) -> Iterator[Problem]:
    """Other tools have a `path` and a `level` too, so the note must show that it is a rule."""
    values = header.values
    has_guard_key = any("guard" in (key, _intended_key(key)) for key in values)
    is_rule = memory.kind == "dont" or values.get("level") in ("block", "remind")
    if has_guard_key or (is_rule and any(key in values for key in _GUARD_PATTERNS)):
        for key in values.keys() & KEYS.keys():
            message = f"`{key}` has no effect here. Did you mean to indent it under `guard:`?"
            yield Problem(message, header.line_of(key))


def _wrong_colons(header: Header) -> Iterator[Problem]:
    in_guard = False
    for number, line in header.numbered_lines():
        if line[:1].isalpha():
            in_guard = line.lower().startswith("guard")
        if not (match := _WRONG_COLON.match(line)):
            continue
        indent, key, mark = match.groups()
        if (in_guard and key.lower() in KEYS) if indent else key.lower() in _KNOWN:
            if "：" in mark:
                yield Problem(f"`{key}：` has a full-width colon. Did you mean `{key}:`?", number)
            elif not re.match(r"[\w -]+:(\s|$)", line):  # `created by: me` is another key.
                yield Problem(f"`{key}` has no colon after it. Did you mean `{key}:`?", number)
