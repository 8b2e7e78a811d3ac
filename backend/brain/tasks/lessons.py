"""What a finished task taught, filed like any lesson: in the inbox, for review."""

from brain.api.lessons import file_lesson
from brain.learn.lesson import Lesson, marked_lines
from brain.service import Brain
from brain.tasks.model import Task

_DESCRIPTION_CHARACTERS = 160
_PART_CHARACTERS = 600


def keep_lesson(task: Task, brain: Brain) -> None:
    # A project that has no store has not asked for one.
    if brain.store.exists and task.status == "completed" and (lesson := _lesson_of(task)):
        file_lesson(brain, lesson, host="task", date=task.finished_at, llm=None)


def _lesson_of(task: Task) -> Lesson | None:
    """The judge's words, or else what it took to turn a failed try into a good one."""
    taught = task.verdicts[-1].lesson if task.verdicts else ""
    failed = next((verdict for verdict in reversed(task.verdicts) if verdict.result == "ng"), None)
    if taught:
        description, _, content = taught.partition("\n")
        content = taught if len(description) > _DESCRIPTION_CHARACTERS else content.strip()
    elif failed and task.report:
        description = f"What it took to finish: {task.title}"
        parts = (failed.reason, failed.suggestion, task.report)
        content = marked_lines(*(text[:_PART_CHARACTERS] for text in parts))
    else:
        return None
    quote = f"Task {task.short_id}: {task.title}"
    return Lesson(description[:_DESCRIPTION_CHARACTERS], content, "knowledge", quote, ("task",))
