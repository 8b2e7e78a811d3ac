"""Cursor's hooks. Cursor sends these shapes to Claude Code's hook entries as well."""

import os
import re

from brain.agents.events import Event, Moment, Payload, Reply, text_at
from brain.agents.tools import ToolCall, as_object, read_tool_call

_MOMENTS: dict[str, Moment] = {
    "sessionStart": "start",
    "beforeSubmitPrompt": "prompt",
    "preToolUse": "before_tool",
    "beforeShellExecution": "before_tool",
    "postToolUse": "after_tool",
    "postToolUseFailure": "after_tool",
    "preCompact": "before_compaction",
    "stop": "stop",
    "sessionEnd": "end",
}


def read_event(payload: Payload) -> Event:
    name = text_at(payload, "hook_event_name")
    roots = payload.get("workspace_roots")
    folders = [text_at(payload, "cwd"), *(roots if isinstance(roots, list) else [])]
    folders.append(os.environ.get("CURSOR_PROJECT_DIR", ""))
    return Event(
        host="cursor",
        name=name,
        moment=_MOMENTS.get(name, "other"),
        session=text_at(payload, "conversation_id", "session_id"),
        # On Windows a root arrives as the path of a URI: /c:/Users/…
        folders=tuple(re.sub("^/(?=[A-Za-z]:)", "", f) for f in folders if isinstance(f, str)),
        transcript=text_at(payload, "transcript_path") or os.getenv("CURSOR_TRANSCRIPT_PATH", ""),
        prompt=text_at(payload, "prompt"),
        tool=_tool(name, payload),
        call_id=text_at(payload, "tool_use_id"),
        error=_error(payload),
        # Cursor does not wait for the start hook, and documents no output for a failure.
        reach="maybe" if name in ("sessionStart", "postToolUseFailure") else "sure",
        can_miss_start=True,
    )


def write_reply(event: Event, reply: Reply) -> Payload:
    """Always an object: Cursor blocks the action when a permission hook prints no valid JSON."""
    if reply.denial:
        return {"permission": "deny", "user_message": reply.denial, "agent_message": reply.denial}
    output: Payload = {"additional_context": reply.context} if reply.context else {}
    if event.name == "preToolUse":
        # Here "allow" only means no objection: Cursor still asks the user as it would have.
        output["permission"] = "allow"
    if event.moment == "prompt":
        output["continue"] = True
    return output


def _tool(event_name: str, payload: Payload) -> ToolCall | None:
    if event_name == "beforeShellExecution":
        return read_tool_call("Shell", payload)
    name = text_at(payload, "tool_name")
    return read_tool_call(name, payload.get("tool_input")) if name else None


def _error(payload: Payload) -> str:
    output = as_object(payload.get("tool_output"))
    if output.get("exitCode"):
        return text_at(output, "output", "stderr", "stdout") or f"Exit code {output['exitCode']}"
    is_refusal = payload.get("is_interrupt") or payload.get("failure_type") == "permission_denied"
    return "" if is_refusal else text_at(payload, "error_message")
