"""Tasks as the JSON that the command line, MCP and the editor all return."""

from collections import Counter

from brain.frontends.views import Json, present
from brain.tasks.model import Task
from brain.tasks.projects import Project
from brain.tasks.queue import Queue
from brain.tasks.standards import DEFAULTS, Question

_COUNTED = {
    "pending": "pending",
    "inProgress": "in-progress",
    "completed": "completed",
    "failed": "failed",
    "humanRequired": "human-required",
    "cancelled": "cancelled",
}


def summary(tasks: list[Task]) -> Json:
    counts = Counter[str](task.status for task in tasks)
    return {key: counts[status] for key, status in _COUNTED.items()}


def brief(task: Task, queue: Queue) -> Json:
    line = {
        "id": task.id,
        "what": task.what,
        "project": task.project,
        "status": task.status,
        "createdAt": task.created_at,
    }
    return line | present(
        branch=task.branch, reason=task.reason, needsApproval=queue.projects.needs_approval(task)
    )


def detail(task: Task, queue: Queue) -> Json:
    return brief(task, queue) | {
        "why": task.why,
        "done": task.done,
        "check": task.check,
        "documents": list(task.documents),
        "tries": task.tries,
        "spentUsd": round(task.spent_usd, 4),
        "verdicts": [verdict.model_dump(exclude={"lesson"}) for verdict in task.verdicts],
    }


def action_item(task: Task) -> Json:
    source = "retry-limit" if task.is_out_of_tries else "evaluation"
    item = {
        "taskId": task.id,
        "project": task.project,
        "what": task.what,
        "reason": task.reason,
        "createdAt": task.finished_at or task.created_at,
        "source": source,
    }
    return item | present(suggestion=task.suggestion, branch=task.branch)


def question(asked: Question) -> Json:
    return {"key": asked.key, "question": asked.question, "options": list(asked.options)}


def project_meta(project: Project) -> Json:
    answers = DEFAULTS | project.standards
    triggers = [trigger.strip() for trigger in answers["escalationTriggers"].split(",")]
    return {
        "project": project.name,
        "projectPath": str(project.folder),
        **answers,
        "escalationTriggers": list(filter(None, triggers)),
        "createdAt": project.created_at,
        "updatedAt": project.updated_at,
    }
