"""What the agent is told: the task, and all that its owner would otherwise have to repeat."""

from brain.api.finding import stale_among
from brain.learn.consent import load_prompt
from brain.recall import frame
from brain.recall.owner_answers import changed_answers
from brain.recall.snapshot import Snapshot
from brain.service import Brain
from brain.tasks.model import Task, Verdict
from brain.tasks.projects import Project

_MEMORIES = 6
_MEMORY_CHARACTERS = 1200
_QUERY_CHARACTERS = 2000
_VERDICTS = 6
_EARLIER_TRIES = "Earlier tries. Their work is in this folder, unless the owner threw it away"


def prompt_for(task: Task, project: Project, brain: Brain, *, was_interrupted: bool) -> str:
    check = f"This command must then succeed: {task.check}" if task.check else ""
    earlier = [_told(verdict) for verdict in task.verdicts[-_VERDICTS:]]
    if was_interrupted:
        earlier.append("- The last run was interrupted before it ended.")
    sections = {
        "The only files that you may change": _listed(task.documents),
        "What changed in the code": task.context,
        "The project's standards": standards_of(project),
        "How the owner decides": owner_profile(brain),
        "What the project remembers": _memories(task, brain),
        _EARLIER_TRIES: "\n".join(earlier),
    }
    background = "\n\n".join(f"## {title}\n{text}" for title, text in sections.items() if text)
    done = f"{task.done}\n{check}".strip()
    return load_prompt("task", why=task.why, what=task.what, done=done, background=background)


def standards_of(project: Project) -> str:
    return _listed([f"{key}: {answer}" for key, answer in project.standards.items()])


def owner_profile(brain: Brain) -> str:
    return _listed(changed_answers(brain.store.layout.local))


def _memories(task: Task, brain: Brain) -> str:
    """The project's rules come through the hooks. These are the memories about this task."""
    snapshot = Snapshot(brain.workspace)
    query = f"{task.what} {task.why} {task.done}"[:_QUERY_CHARACTERS]
    found = snapshot.current(m.memory for m in brain.search(query, snapshot.filters, _MEMORIES))
    stale = stale_among(brain, found)
    entries = [frame.entry_within(m, _MEMORY_CHARACTERS, is_stale=m.name in stale) for m in found]
    return frame.framed("\n".join(entries)) if entries else ""


def _told(verdict: Verdict) -> str:
    if verdict.result == "owner":
        return f"- The owner says: {verdict.reason}"
    return f"- Not accepted: {verdict.reason}\n  {verdict.suggestion}".strip()


def _listed(lines: list[str] | tuple[str, ...]) -> str:
    return "\n".join(f"- {line}" for line in lines)
