"""Judging an agent's tool call before it runs."""

import os
import zlib
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from brain.agents.events import Event
from brain.agents.tools import Edit
from brain.guards.engine import MAX_FILE_BYTES, Guards, Violation
from brain.guards.source_text import added_lines, lines_added_to_file
from brain.memory.encoding import decode, normalize_newlines
from brain.state.activity import Conversation
from brain.workspace import Workspace

# No model reads a denial and answers within this time, but a host can run a hook twice in it.
_SAME_EVENT_SECONDS = 1.5
_HOOK_TIMEOUT_SECONDS = 10


def violations_of(workspace: Workspace, event: Event) -> list[Violation]:
    """One violation for each guard that the call would break."""
    tool = event.tool
    if not tool or tool.action not in ("run", "edit") or not (guards := Guards(workspace)):
        return []
    found, written, removed = guards.in_command(tool.command) if tool.command else ([], [], [])
    if removed and guards.protected:
        from brain.guards.checking import check_removal

        paths = (Path(event.folders[0], _native(path)) for path in removed)
        found += check_removal(workspace, guards, paths)
    for edit in [*tool.edits, *map(Edit, written)]:
        file = Path(event.folders[0], _native(edit.path))
        if path := workspace.relative(file):
            found += [*guards.in_change_of(path), *_in_edit(guards, file, path, edit)]
    first = {violation.memory.name: violation for violation in reversed(found)}
    return sorted(first.values(), key=lambda violation: not violation.memory.is_blocking)


def stopping(
    workspace: Workspace, conversation: Conversation, event: Event, violations: list[Violation]
) -> list[Violation]:
    """What stops this call: every block, and a reminder that is not being repeated."""
    attempt = f"{event.call_id or zlib.crc32(repr(event.tool).encode())} {event.sent_at}"
    stopped = []
    for violation in violations:
        memory = violation.memory
        mark = f"guard:{memory.name}"
        earlier = conversation.get(mark)
        if earlier and _is_same_event(event, attempt, *earlier):
            stopped.append(violation)
        elif memory.is_blocking or not earlier:
            conversation.remove(mark)
            conversation.claim(mark, attempt)
            workspace.activity.count("prevented", [memory.name])
            stopped.append(violation)
    return stopped


def _is_same_event(event: Event, attempt: str, earlier: str, age: float) -> bool:
    call, _, sent_at = attempt.partition(" ")
    earlier_call, _, earlier_sent_at = earlier.partition(" ")
    if event.call_id or call != earlier_call:
        return call == earlier_call
    with suppress(ValueError):
        gap = abs(_seconds(sent_at) - _seconds(earlier_sent_at))
        return gap < _SAME_EVENT_SECONDS and age < _HOOK_TIMEOUT_SECONDS
    return age < _SAME_EVENT_SECONDS


def _seconds(timestamp: str) -> float:
    if timestamp.isdigit():
        return int(timestamp) / 1000
    return datetime.fromisoformat(timestamp).timestamp()


def _native(path: str) -> str:
    if os.name == "nt" and path[:1] == path[2:3] == "/" and path[1].isalpha():
        return f"{path[1]}:{path[2:]}"  # Git Bash spells C:/code as /c/code.
    return os.path.expanduser(path)


def _in_edit(guards: Guards, file: Path, path: str, edit: Edit) -> list[Violation]:
    if not edit.new or not guards.watch_code_in(path):
        return []
    old, after = edit.old and _as_decoded(edit.old), _as_decoded(edit.new)
    if old is None:
        return guards.in_code(path, after, lines_added_to_file(_bytes_of(file), after))
    before = decode(_bytes_of(file), lenient=True)
    if old and old in before:
        after = before.replace(old, after)  # A fragment is judged in its whole line.
    else:
        before = old
    return guards.in_code(path, after, added_lines(before, after))


def _as_decoded(text: str) -> str:
    """An agent's text in the form that a file's has once it is read."""
    return normalize_newlines(text.removeprefix("\ufeff"))


def _bytes_of(file: Path) -> bytes:
    with suppress(OSError):
        if file.is_file() and file.stat().st_size <= MAX_FILE_BYTES:
            return file.read_bytes()
    return b""
