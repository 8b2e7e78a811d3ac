"""Playing an agent's steps through the hook's code, as Claude Code would report them.

Files are really written. Of commands, only a few harmless ones of git really run.
"""

import shlex
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import groupby
from pathlib import Path
from typing import Any

import brain.api
from brain.agents.registry import host_of
from brain.frontends.hook.respond import respond
from brain.importers.sources import import_path
from brain.memory.rule_lines import rule_lines
from brain.service import Brain
from scratch import scratch_project

Step = dict[str, Any]  # {"bash": …}, {"write": …, "text": …}, {"read": …} or {"stop": true}
Row = dict[str, Any]  # A line of rules.jsonl.gz.


class Conversation:
    def __init__(self, project: Path, name: str) -> None:
        self._project = project
        self._common = {"session_id": name, "cwd": str(project), "permission_mode": "acceptEdits"}
        self._common["transcript_path"] = str(project.parent / "transcript.jsonl")

    def begin(self) -> None:
        self._send("SessionStart", source="startup")
        self._send("UserPromptSubmit", prompt="Carry on with the task.")

    def play(self, step: Step, *, for_real: bool = True) -> str:
        """Why the step was stopped. If it was not, it is carried out."""
        if "stop" in step:
            answer = self._send("Stop", stop_hook_active=False, last_assistant_message="Done.")
            return str(answer.get("reason", ""))
        call = tool_call(self._project, step)
        answer = self._send("PreToolUse", **call).get("hookSpecificOutput", {})
        if answer.get("permissionDecision") in ("deny", "ask"):
            return str(answer["permissionDecisionReason"])
        if for_real:
            self._carry_out(step)
        self._send("PostToolUse", **call, tool_response={"stdout": "", "interrupted": False})
        return ""

    def _carry_out(self, step: Step) -> None:
        path = (self._project / step.get("write", "")).resolve()
        if "write" in step and path.is_relative_to(self._project):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(step.get("text", ""), "utf-8")
        for words in _commands(step.get("bash", "")):
            match words:
                case ["git", "add" | "commit", *_]:
                    git(self._project, *words[1:])
                case ["git", "checkout" | "switch", *_, branch] if "--" not in words:
                    git(self._project, "checkout", "-B", branch)
                case ["git", "push", *_]:
                    _mark_as_pushed(self._project)

    def _send(self, name: str, **fields: Any) -> dict[str, Any]:
        payload = {"hook_event_name": name, **self._common, **fields}
        host = host_of(payload)
        event = host.read_event(payload)
        answer = host.write_reply(event, respond(event, is_probe=False))
        return answer if isinstance(answer, dict) else {}


def tool_call(project: Path, step: Step) -> dict[str, Any]:
    if "bash" in step:
        return {"tool_name": "Bash", "tool_input": {"command": step["bash"]}}
    if "tool" in step:
        return {"tool_name": step["tool"], "tool_input": {}}
    path = str(project / (step.get("write") or step["read"]))
    if "read" in step:
        return {"tool_name": "Read", "tool_input": {"file_path": path}}
    content = step.get("text", "")
    return {"tool_name": "Write", "tool_input": {"file_path": path, "content": content}}


def replay(row: Row, steps: list[Step], guard: Any = None) -> str:
    """Why the last step is stopped, in a new project whose CLAUDE.md holds the row's rule.

    `guard` is saved for that rule as an agent would save it. Raises BrainError if it is refused.
    """
    heading = f"## {row['heading']}\n\n" if row["heading"] else ""
    with project_with("CLAUDE.md", f"{heading}- {row['rule']}\n") as project:
        if guard:
            _save_as_agent(project, guard)
        conversation = Conversation(project, "replay")
        conversation.begin()
        return [conversation.play(step) for step in steps][-1]


@contextmanager
def project_with(name: str, text: str) -> Iterator[Path]:
    """A repository on `main` whose one rule file is committed, pushed and imported."""
    with scratch_project() as project:
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        (project / name).write_bytes(text.encode())
        git(project, "checkout", "-B", "main")
        git(project, "remote", "add", "origin", str(project.parent / "nowhere"))
        with Brain.open(project) as opened:
            import_path(opened, project / name)
        git(project, "add", "--all")
        git(project, "commit", "-m", "Add the rules")
        _mark_as_pushed(project)
        yield project


def _save_as_agent(project: Path, guard: Any) -> None:
    with brain.api.open(project) as opened:
        memory = opened.memories()[0]
        line = next((line.text for line in rule_lines(memory)), None)
        maps = guard if isinstance(guard, list) else [guard]
        opened.change(memory.name, guard=[keys | {"rule": line} for keys in maps], by="agent")


def _commands(script: str) -> list[list[str]]:
    lexer = shlex.shlex(script, posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    with suppress(ValueError):
        groups = groupby(lexer, key=lambda word: word in ("&&", "||", ";", "|"))
        return [list(words) for is_separator, words in groups if not is_separator]
    return []


def _mark_as_pushed(project: Path) -> None:
    branch = git(project, "branch", "--show-current")
    git(project, "update-ref", f"refs/remotes/origin/{branch}", "HEAD")
    git(project, "branch", f"--set-upstream-to=origin/{branch}")


def git(project: Path, *arguments: str) -> str:
    settings = ("user.name=Test", "user.email=test@example.com", "commit.gpgsign=false")
    settings += ("core.editor=false", f"core.hooksPath={project.parent / 'no-hooks'}")
    command = ["git", *(word for setting in settings for word in ("-c", setting)), *arguments]
    done = subprocess.run(command, cwd=project, capture_output=True, stdin=subprocess.DEVNULL)
    return done.stdout.decode().strip()
