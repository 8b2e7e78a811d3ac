"""Failed commands, noted by hooks for the hosts whose transcripts leave results out."""

import json
import zlib
from typing import TYPE_CHECKING, NamedTuple

from brain.agents.events import Event
from brain.agents.registry import host_named
from brain.state.activity import Conversation

if TYPE_CHECKING:
    from brain.agents.transcripts.turns import Turn

_ERROR_CHARACTERS = 2000


class _Failure(NamedTuple):
    checksum: int
    error: str


def note_failure(conversation: Conversation, event: Event) -> None:
    if host_named(event.host).transcripts_show_failures:
        return
    if event.error and event.tool and event.tool.command:
        from brain.memory.secrets import redact

        error = redact(event.error[-20 * _ERROR_CHARACTERS :]).text[-_ERROR_CHARACTERS:]
        call = event.call_id or event.sent_at or conversation.count("failed:")
        entry = json.dumps(_Failure(_checksum(event.tool.command), error)._asdict())
        conversation.claim(f"failed:{call}", entry)


def with_noted_failures(conversation: Conversation, turns: "list[Turn]") -> "list[Turn]":
    """`turns`, with each noted failure given to the earliest run of its command. Uses them up."""
    noted = {mark: _load(entry) for mark, entry in conversation.marks("failed:")}
    noted_any, completed = bool(noted), []
    for turn in turns:
        command = _checksum(turn.tool.command) if turn.tool else None
        if mark := next((mark for mark, entry in noted.items() if entry.checksum == command), None):
            turn = turn._replace(text=noted.pop(mark).error, failed=True, unconfirmed=False)
            conversation.remove(mark)
        elif noted_any and turn.tool and turn.tool.command:
            turn = turn._replace(unconfirmed=False)  # The hooks were watching, and saw no failure.
        completed.append(turn)
    return completed


def _load(entry: str) -> _Failure:
    saved = json.loads(entry)
    return _Failure(**saved) if isinstance(saved, dict) else _Failure(*saved)  # Format 1: a list.


def _checksum(command: str) -> int:
    # The command itself may hold a secret. Transcript readers cut long ones.
    return zlib.crc32(command.strip()[:200].encode())
