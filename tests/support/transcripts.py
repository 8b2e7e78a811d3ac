"""Writing conversations in each host's transcript format. Every writer appends.

write_claude(path, user("Install it"), ran("npm i", error="..."), said("That failed."))
"""

import json
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

AT = "2026-03-02T09:00:00.000Z"


class Step(NamedTuple):
    kind: str
    text: str = ""
    target: str = ""
    failed: bool = False


def user(text):
    return Step("user", text)


def said(text):
    return Step("assistant", text)


def ran(command, output="", *, error=None):
    return Step("run", output if error is None else error, command, error is not None)


def edited(path):
    return Step("edit", "Updated.", str(path))


def interrupted():
    return Step("interrupt")


def write_claude(path, *steps, cwd=""):
    """A step is made by one of the functions above, or is a dict to be written as it is."""
    return _write(path, steps, lambda step: _claude(step, str(cwd)))


def write_cursor(path, *steps):
    """Cursor records no tool results, so output and errors are left out."""
    return _write(path, steps, _cursor)


def write_copilot(path, *steps, cwd=""):
    start = _event("session.start", context={"cwd": str(cwd)})
    return _write(path, steps if Path(path).exists() else (start, *steps), _copilot)


WRITERS = {"claude": write_claude, "cursor": write_cursor, "copilot": write_copilot}


def claude_line(role, content, **fields):
    message = {"role": role, "content": content}
    return {"isSidechain": False, "type": role, "message": message, "timestamp": AT, **fields}


def _write(path, steps, records_of):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a", encoding="utf-8", newline="\n") as file:
        for step in steps:
            for record in [step] if isinstance(step, dict) else records_of(step):
                file.write(json.dumps(record, ensure_ascii=False) + "\n")
    return path


def _text(text):
    return [{"type": "text", "text": text}]


def _call(step, runner, editor, path_key):
    if step.kind == "run":
        return runner, {"command": step.target}
    return editor, {path_key: step.target, "old_string": "before", "new_string": "after"}


def _claude(step, cwd):
    if step.kind == "user":
        return [claude_line("user", step.text, cwd=cwd, promptSource="typed")]
    if step.kind == "assistant":
        return [claude_line("assistant", _text(step.text), cwd=cwd)]
    if step.kind == "interrupt":
        return [claude_line("user", _text("[Request interrupted by user]"), cwd=cwd)]
    name, arguments = _call(step, "Bash", "Edit", "file_path")
    call = {"type": "tool_use", "id": uuid4().hex, "name": name, "input": arguments}
    result = {"type": "tool_result", "tool_use_id": call["id"], "content": step.text}
    if step.failed:
        result |= {"content": f"Exit code 1\n{step.text}", "is_error": True}
    return [claude_line("assistant", [call], cwd=cwd), claude_line("user", [result], cwd=cwd)]


def _cursor(step):
    if step.kind == "interrupt":
        return [{"type": "turn_ended", "status": "aborted"}]
    if step.kind == "user":
        content = _text(f"<timestamp>{AT}</timestamp>\n<user_query>\n{step.text}\n</user_query>")
    elif step.kind == "assistant":
        content = _text(step.text)
    else:
        name, arguments = _call(step, "Shell", "StrReplace", "path")
        content = [{"type": "tool_use", "name": name, "input": arguments}]
    role = "user" if step.kind == "user" else "assistant"
    return [{"role": role, "message": {"content": content}}]


def _copilot(step):
    if step.kind == "interrupt":
        return [_event("abort", reason="user initiated")]
    if step.kind in ("user", "assistant"):
        return [_event(f"{step.kind}.message", content=step.text)]
    name, arguments = _call(step, "bash", "edit", "path")
    call_id = uuid4().hex
    ending = f"\n<shellId: 0 completed with exit code {step.failed:d}>" if name == "bash" else ""
    result = {"content": step.text + ending}
    return [
        _event("tool.execution_start", toolCallId=call_id, toolName=name, arguments=arguments),
        _event("tool.execution_complete", toolCallId=call_id, success=True, result=result),
    ]


def _event(kind, **data):
    return {"type": kind, "data": data, "id": uuid4().hex, "timestamp": AT}
