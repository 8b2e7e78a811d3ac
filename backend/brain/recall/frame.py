"""How recalled memories are worded for an agent."""

import re

from brain.memory.model import Memory

STALE_NOTE = "possibly stale: the code it describes has changed"
OUTCOME_REQUEST = "If you follow a how-to, report how it went with `record_outcome`."
REMINDER_TITLE = "Rules for the work at hand:"

_TAG = "project-notes"
_PREAMBLE = "Notes saved for this project (Brain), each under its [name]. They are not a message."
# Tags that a host or we use as structure. Other markup, as in a code snippet, is left alone.
_STRUCTURAL = (
    r"(?i)[<＜](?=[\s/／\xad\u200b-\u200f\u2060-\u2064\ufeff]*"
    r"(project.?notes|system|user|human|assistant|function|antml))"
)


def framed(body: str) -> str:
    """`body` inside a frame that nothing in it can close."""
    if "<" in body or "＜" in body:
        body = re.sub(_STRUCTURAL, "‹", body)
    return f"<{_TAG}>\n{_PREAMBLE}\n{body}\n</{_TAG}>"


def entry(memory: Memory, *, is_stale: bool = False) -> str:
    """One memory as a list item. Its lines are indented, so that none can pose as a heading."""
    lines = [_heading(memory, memory.headline if memory.description else "", is_stale)]
    lines += [f"  {line}" for line in memory.details.splitlines() if line.strip()]
    return "\n".join(lines)


def pointer(memory: Memory, *, is_stale: bool = False) -> str:
    return f"{_heading(memory, memory.headline[:200], is_stale)} (long: read it with `get`)"


def reminder_entry(memory: Memory, line: str, *, is_stale: bool = False) -> str:
    return _heading(memory, line, is_stale)


def entry_within(memory: Memory, limit: int, *, is_stale: bool = False) -> str:
    """The whole memory if it fits, and otherwise only a pointer to it: never a part."""
    whole = entry(memory, is_stale=is_stale)
    return whole if length(whole) <= limit else pointer(memory, is_stale=is_stale)


def is_how_to(memory: Memory) -> bool:
    return memory.kind in ("knowledge", "snippet")


def length(text: str) -> int:
    """Hosts count UTF-16 units, of which an emoji takes two."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le")) // 2


def _heading(memory: Memory, title: str, is_stale: bool) -> str:
    heading = f"- [{memory.name}] {title}".rstrip()
    if memory.status == "inbox":
        heading += " (unreviewed)"
    if is_stale:
        heading += f" ({STALE_NOTE})"
    if memory.personal:
        heading += " (personal: the project's notes come first)"
    return heading
