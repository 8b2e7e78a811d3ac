"""Whether a try did the task. The agent's own word is never enough."""

import threading
from typing import Literal

from pydantic import BaseModel

from brain.learn.consent import chosen_llm, load_prompt
from brain.llm import LlmError, LlmUnavailableError
from brain.llm.prompts import json_lines
from brain.service import Brain
from brain.tasks.cleaning import cleaned_start
from brain.tasks.model import Task, Verdict
from brain.tasks.projects import Project
from brain.tasks.prompt import owner_profile, standards_of

_DIFF_CHARACTERS = 50_000
_SAID_CHARACTERS = 2000
# The Claude CLI takes one question at a time, and would turn a second one away.
_ONE_AT_A_TIME = threading.Lock()


class _Reply(BaseModel):
    verdict: Literal["ok", "ng", "human-required"]
    reason: str
    suggestion: str = ""
    lesson: str = ""


def judge(task: Task, project: Project, brain: Brain, diff: str) -> Verdict:
    """Raises LlmUnavailableError if the verdict has to wait for the LLM."""
    try:
        reviewed = _ask(task, project, brain, diff)
    except LlmError as error:
        if task.check_status:
            return _failed_check(task)
        if isinstance(error, LlmUnavailableError):
            raise
        return Verdict(result="human-required", reason=f"It could not be judged: {error}.")
    if task.check_status:
        return _failed_check(task, reviewed)
    if reviewed:
        return reviewed
    if task.check:
        return Verdict(result="ok", reason="The check passed.")
    if task.documents and not diff:
        return Verdict(result="ok", reason="The documents needed no change.")
    return Verdict(result="human-required", reason="There is no check and no LLM to judge it.")


def _failed_check(task: Task, reviewed: Verdict | None = None) -> Verdict:
    """An LLM may add advice, or call for a person, but cannot pass a failed check."""
    reason = f"The check `{task.check}` exited with {task.check_status}."
    printed = f"It printed:\n{task.check_output[-_SAID_CHARACTERS:]}" if task.check_output else ""
    if not reviewed or reviewed.result == "ok":
        return Verdict(result="ng", reason=reason, suggestion=f"Make it pass. {printed}".strip())
    suggestion = f"{reviewed.suggestion}\n{printed}".strip()
    reason = f"{reason} {reviewed.reason}"
    return Verdict(result=reviewed.result, reason=reason, suggestion=suggestion)


def _ask(task: Task, project: Project, brain: Brain, diff: str) -> Verdict | None:
    if not (llm := chosen_llm(brain.workspace)):
        return None
    asked = task.model_dump(include={"why", "what", "done", "context"})
    asked |= {"standards": standards_of(project), "owner": owner_profile(brain)}
    check = {"command": task.check, "exit_status": task.check_status, "output": task.check_output}
    evidence: list[dict[str, object]] = [
        {"earlier_verdicts": [v.model_dump(exclude={"timestamp"}) for v in task.verdicts[-4:]]},
        {"check": check if task.check else None},
        # Cleaned before it is quoted, which would hide a secret's shape.
        {"diff": cleaned_start(diff, _DIFF_CHARACTERS), "is_cut": len(diff) > _DIFF_CHARACTERS},
        {"agent_report": task.report},
    ]
    prompt = load_prompt("judge", task=json_lines([asked]), evidence=json_lines(evidence))
    with _ONE_AT_A_TIME:
        reply = llm.ask(prompt, _Reply)
    reason, suggestion, lesson = (
        cleaned_start(text.strip(), _SAID_CHARACTERS)
        for text in (reply.reason, reply.suggestion, reply.lesson)
    )
    return Verdict(result=reply.verdict, reason=reason, suggestion=suggestion, lesson=lesson)
