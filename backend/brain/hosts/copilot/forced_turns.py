"""Telling the user's prompts from a Stop hook's reasons, which the CLI passes off as prompts.

Only the hook's own result, earlier in the event log, gives such a turn away. Hooks import this.
"""

import os
from pathlib import Path

from brain.agents.events import text_at
from brain.agents.tools import as_object

_TAIL_BYTES = 100_000


def stop_reason(line: bytes) -> str:
    """What a Stop hook sent the agent back with, if this line of the log is its result."""
    if b'"agentStop"' not in line:
        return ""
    data = as_object(as_object(line.decode(errors="replace")).get("data"))
    return text_at(data.get("output"), "reason").strip()


def is_forced(prompt: str, log: Path) -> bool:
    """Whether the prompt that is being submitted is the reason that a Stop hook has just given."""
    try:
        with log.open("rb") as file:
            file.seek(max(0, file.seek(0, os.SEEK_END) - _TAIL_BYTES))
            lines = file.readlines()
    except (OSError, ValueError):
        return False
    return prompt.strip() in filter(None, map(stop_reason, lines))
