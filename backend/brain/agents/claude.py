"""Claude Code's hooks, and where it keeps a user's files."""

import os
from pathlib import Path

from brain.agents.events import PASCAL_CASE_MOMENTS, Event, Payload, Reply, nested_output, text_at
from brain.agents.tools import read_tool_call


def read_event(payload: Payload) -> Event:
    name = text_at(payload, "hook_event_name")
    tool_name = text_at(payload, "tool_name")
    return Event(
        # Codex speaks the same shapes, and marks itself with a turn id.
        host="codex" if "turn_id" in payload else "claude",
        name=name,
        moment=PASCAL_CASE_MOMENTS.get(name, "other"),
        session=text_at(payload, "session_id"),
        # `cwd` follows the agent's `cd`, even out of the project.
        folders=(text_at(payload, "cwd"), os.environ.get("CLAUDE_PROJECT_DIR", "")),
        subagent=text_at(payload, "agent_id"),
        transcript=text_at(payload, "transcript_path"),
        after_compaction=payload.get("source") in ("compact", "clear"),
        prompt=text_at(payload, "prompt"),
        tool=read_tool_call(tool_name, payload.get("tool_input")) if tool_name else None,
        call_id=text_at(payload, "tool_use_id"),
        error="" if payload.get("is_interrupt") else text_at(payload, "error"),
    )


def write_reply(event: Event, reply: Reply) -> Payload | None:
    return nested_output(event, reply) or None


def user_folder() -> Path:
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude").expanduser()
