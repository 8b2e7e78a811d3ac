"""Copilot: its record, hooks and rule files, for VS Code's own engine and for the CLI's."""

import os
import re
from pathlib import Path

from brain.agents.events import (
    PASCAL_CASE_MOMENTS,
    Event,
    Moment,
    Payload,
    Reply,
    nested_output,
    text_at,
)
from brain.agents.host import LIKELY, NO_MATCH, Host, format_in, lazily
from brain.agents.rule_formats import RuleFiles, RuleFormat
from brain.agents.tools import read_tool_call

NAME = "copilot"

# A failed command is an ordinary result here, and only its text says that it failed.
_FAILURE = r"(?i)exit(?:ed with)?(?: exit)? code:? [1-9]"


def home() -> Path:
    return Path(os.environ.get("COPILOT_HOME") or Path.home() / ".copilot").expanduser()


def read_event(payload: Payload) -> Event:
    name = text_at(payload, "hook_event_name", "hookEventName")
    if not name and "agentName" in payload and "stopReason" not in payload:
        name = "SubagentStart"  # The one event that the CLI does not name.
    tool_name = text_at(payload, "tool_name", "toolName")
    arguments = payload.get("tool_input", payload.get("toolArgs"))
    tool = read_tool_call(tool_name, arguments) if tool_name else None
    output = text_at(payload.get("tool_result"), "text_result_for_llm")
    output = output or text_at(payload, "tool_response")
    has_failed = tool is not None and tool.action == "run" and re.search(_FAILURE, output[-300:])
    # The CLI gives a subagent a session of its own, but its work is part of its parent's turn.
    parent = text_at(payload, "parent_agent_id")
    is_subagent = bool(parent) or name == "SubagentStart"
    subagent = text_at(payload, "agent_id") or str(payload["timestamp"])
    return Event(
        host=NAME,
        name=name,
        moment=_moment(name, payload),
        session=parent or text_at(payload, "session_id", "sessionId"),
        folders=(text_at(payload, "cwd"),),
        subagent=subagent if is_subagent else "",
        transcript=text_at(payload, "transcript_path", "transcriptPath"),
        prompt=text_at(payload, "prompt"),
        tool=tool,
        call_id=text_at(payload, "tool_use_id"),
        sent_at=str(payload["timestamp"]),
        error=output if has_failed else text_at(payload, "error"),
        reach="maybe" if name == "UserPromptSubmit" else "sure",
        can_miss_start=True,
        may_continue=not payload.get("stop_hook_active"),
    )


def _moment(name: str, payload: Payload) -> Moment:
    """A prompt and a stop count only if they begin and end a turn of the user's."""
    moment = PASCAL_CASE_MOMENTS.get(name, "other")
    if moment in ("prompt", "stop") and payload.get("parent_agent_id"):
        return "other"
    if moment == "prompt":
        from brain.hosts.copilot.forced_turns import is_forced

        log = home() / "session-state" / text_at(payload, "session_id") / "events.jsonl"
        return "other" if is_forced(text_at(payload, "prompt"), log) else moment
    return moment


def write_reply(event: Event, reply: Reply) -> Payload | None:
    """The input does not say which engine sent it. One reads nested fields, one top-level ones."""
    output = nested_output(event, reply)
    if not output:
        return None
    if reply.go_on:
        return output | {"hookSpecificOutput": {"hookEventName": event.name, **output}}
    fields = output["hookSpecificOutput"].items()
    return output | {key: value for key, value in fields if key != "hookEventName"}


def _match(payload: Payload) -> int:
    return LIKELY if "timestamp" in payload and "turn_id" not in payload else NO_MATCH


_RULE_FILES = RuleFiles(
    formats=(
        RuleFormat(NAME, r"\.github/copilot-instructions\.md"),
        RuleFormat(
            NAME,
            r"\.github/instructions/.+\.instructions\.md",
            homes=(".github/instructions",),
            glob_keys=("applyto",),
            default="request",
            loaded_if=r"""(?mi)^applyTo:(\s+-)?[ \["']*[^\s\]"']""",
        ),
    ),
    # The CLI also loads GEMINI.md and includes. VS Code does not, so their rules are still told.
    at_start=(".github/copilot-instructions.md", "CLAUDE.md"),
    searches_parents=True,
    suffixes=(".instructions.md", "copilot-instructions.md"),
)
_RUN_TOOLS = ("bash", "powershell", "run_in_terminal", "send_to_terminal", "create_and_run_task")
_EDIT_TOOLS = (
    *("write", "edit", "create", "create_file", "apply_patch", "edit_notebook_file"),
    *("replace_string_in_file", "multi_replace_string_in_file", "insert_edit_into_file"),
)

HOST = Host(
    NAME,
    "Copilot",
    programs=("copilot",),
    traces=(
        ".copilot",
        ".vscode*/extensions/github.copilot*",
        # Where VS Code keeps the data of a built-in Copilot, on Linux, macOS and Windows.
        ".config/Code*/User/globalStorage/github.copilot*",
        "Library/Application Support/Code*/User/globalStorage/github.copilot*",
        "AppData/Roaming/Code*/User/globalStorage/github.copilot*",
    ),
    signature={"timestamp": "1970-01-01T00:00:00Z"},
    plan=lazily(f"{__name__}.config", "plan"),
    user_plan=lazily(f"{__name__}.config", "user_plan"),
    missing_trust=lazily(f"{__name__}.config", "missing_trust"),
    match=_match,
    read_event=read_event,
    write_reply=write_reply,
    tools={
        **dict.fromkeys(_RUN_TOOLS, "run"),
        **dict.fromkeys(("read", "read_file", "view"), "read"),
        **dict.fromkeys(_EDIT_TOOLS, "edit"),
    },
    transcripts=format_in(f"{__name__}.transcripts"),
    rule_files=_RULE_FILES,
    can_ask=False,  # Not confirmed on both engines, and a payload does not say which one sent it.
    can_continue=True,  # Except in a subagent.
    can_notify=False,  # Only VS Code's engine documents `systemMessage`.
)
