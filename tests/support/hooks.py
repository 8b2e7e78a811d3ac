"""Sending `brain hook` events in the shapes that each host documents."""

import json
import os
import subprocess

from support.warm import brain_command


def send(data, env=None):
    """The hook's parsed answer to raw input. It must exit 0, whatever the input."""
    result = subprocess.run(
        [*brain_command(env), "hook"],
        input=data,
        capture_output=True,
        env={**os.environ, **(env or {})},
    )
    assert (result.returncode, result.stderr) == (0, b"")
    return json.loads(result.stdout) if result.stdout else None


class Host:
    def __init__(self, folder, session="s1"):
        self.folder, self.session = str(folder), session

    def payload(self, event, **fields):
        body = {"hook_event_name": event, **self.common(), **fields}
        return json.dumps(body, ensure_ascii=False).encode()

    def send(self, event, **fields):
        return send(self.payload(event, **fields))

    def context(self, event, **fields):
        return self.context_in(self.send(event, **fields) or {})


class Claude(Host):
    def common(self):
        return {"session_id": self.session, "cwd": self.folder, "transcript_path": "/none.jsonl"}

    def context_in(self, answer):
        return answer.get("hookSpecificOutput", {}).get("additionalContext", "")


class Cursor(Host):
    def common(self):
        return {
            "conversation_id": self.session,
            "cursor_version": "3.20.17",
            "workspace_roots": [self.folder],
            "transcript_path": None,
        }

    def context_in(self, answer):
        return answer.get("additional_context", "")


class Copilot(Host):
    def common(self):
        return {"session_id": self.session, "cwd": self.folder, "timestamp": "2026-03-02T09:00:00Z"}

    def context_in(self, answer):
        return answer.get("additionalContext", "")
