"""Copilot's hooks, for both of its engines: VS Code's own and the one shared with its CLI."""

import re

from brain.agents.events import PASCAL_CASE_MOMENTS, Event, Payload, Reply, nested_output, text_at
from brain.agents.tools import read_tool_call

# A failed command is an ordinary result here, and only its text says that it failed.
_FAILURE = r"(?i)exit(?:ed with)?(?: exit)? code:? [1-9]"


def read_event(payload: Payload) -> Event:
    name = text_at(payload, "hook_event_name", "hookEventName")
    tool_name = text_at(payload, "tool_name", "toolName")
    arguments = payload.get("tool_input", payload.get("toolArgs"))
    tool = read_tool_call(tool_name, arguments) if tool_name else None
    output = text_at(payload.get("tool_result"), "text_result_for_llm")
    output = output or text_at(payload, "tool_response")
    has_failed = tool is not None and tool.action == "run" and re.search(_FAILURE, output[-300:])
    subagent = text_at(payload, "agent_id") or str(payload["timestamp"])
    return Event(
        host="copilot",
        name=name,
        moment=PASCAL_CASE_MOMENTS.get(name, "other"),
        session=text_at(payload, "session_id", "sessionId"),
        folders=(text_at(payload, "cwd"),),
        subagent=subagent if name == "SubagentStart" else "",
        transcript=text_at(payload, "transcript_path", "transcriptPath"),
        prompt=text_at(payload, "prompt"),
        tool=tool,
        call_id=text_at(payload, "tool_use_id"),
        sent_at=str(payload["timestamp"]),
        error=output if has_failed else text_at(payload, "error"),
        reach="maybe" if name == "UserPromptSubmit" else "sure",
        can_miss_start=True,
    )


def write_reply(event: Event, reply: Reply) -> Payload | None:
    """The input does not say which engine sent it. One reads nested fields, one top-level ones."""
    output = nested_output(event, reply)
    if not output:
        return None
    fields = output["hookSpecificOutput"].items()
    return output | {key: value for key, value in fields if key != "hookEventName"}
