"""`tasks.md`: tasks that a person writes by hand, and where they read how each ended."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from brain.errors import InvalidInputError, NotFoundError
from brain.files import write_atomically
from brain.tasks.model import Task
from brain.tasks.projects import Project
from brain.tasks.wasurenagusa.takeover import Takeover
from brain.text import one_line, well_formed

_NAME = "tasks.md"
_REQUIRED = ("project", "why", "what", "done")
_OUTCOME = ("status", "error", "reason")
_FIELD = re.compile(r"- +(\w+) *:(.*)")
# Examples live in comments and code blocks.
_INERT = re.compile(r"(?ms)^[ \t]*<!--.*?(?:-->|\Z)|^(```|~~~).*?(?:^\1|\Z)")
# Outcomes are written back in place, so we do not guess at an encoding.
_MISREAD = re.compile(r"(?m)\x00|\r[#-]|^- +\w+ *:.*[\udc80-\udcff]")
_ACTIONS = {"cancelled": "cancel", "completed": "complete"}


@dataclass
class _Entry:
    label: str
    values: dict[str, str] = field(default_factory=dict)
    lines: dict[str, int] = field(default_factory=dict)
    last_line: int = 0

    @property
    def key(self) -> str:
        return f"inbox {self.values.get('project')}\n{self.values.get('what')}"

    @property
    def status(self) -> str:
        said = self.values.get("status", "").lower()
        return "pending" if said in ("", "in-progress") else said


class Inbox:
    """An entry's mark holds its task's id and the status that the file last agreed on.

    So a status that differs from the mark is the person's edit, and is obeyed.
    """

    def __init__(self, takeover: Takeover) -> None:
        self._takeover = takeover
        self._queue = takeover.queue
        self._path = (takeover.files.folder / _NAME).resolve()

    def read(self) -> None:
        with self._takeover.attempt(_NAME):
            if self._path.exists() and self._takeover.files.may_queue(_NAME):
                for entry in _entries(self._text()):
                    with self._takeover.attempt(f"{_NAME}, {entry.label!r}"):
                        self._take(entry)

    def write_back(self) -> None:
        with self._takeover.attempt(_NAME):
            text = self._text() if self._path.exists() else ""
            lines, agreed = text.split("\n"), []
            for entry in reversed(_entries(text)):
                task, status = self._linked(entry)
                if task and entry.status in (status, _shown(task)):
                    if entry.status != _shown(task):
                        _record(lines, entry, task)
                    agreed.append((entry, task))
            if (changed := "\n".join(lines)) != text:
                write_atomically(self._path, changed.encode(errors="surrogateescape"))
            for entry, task in agreed:
                self._link(entry, task, _shown(task))

    def _take(self, entry: _Entry) -> None:
        task, agreed = self._linked(entry)
        if task and entry.status in (agreed, _shown(task)):
            return
        if task and entry.status in _ACTIONS:
            self._queue.resolve(task.id, _ACTIONS[entry.status])
        elif task and entry.status == "pending" and task.status != "completed":
            self._queue.resolve(task.id, "retry")
        elif entry.status == "pending":
            task = self._submit(entry)
        elif not task and (folder := self._takeover.folders.get(entry.values.get("project", ""))):
            is_waiting = entry.status == "human-required"
            task = self._takeover.twin(folder, entry.values.get("what", "")) if is_waiting else None
        if task:
            self._link(entry, task, entry.status)

    def _submit(self, entry: _Entry) -> Task:
        if missing := [key for key in _REQUIRED if not entry.values.get(key)]:
            raise InvalidInputError(f"it has no {' or '.join(missing)}")
        name, why, what, done = (entry.values[key] for key in _REQUIRED)
        project = self._project(name)
        with self._queue.database.transaction():
            twin = self._takeover.twin(project.folder, what)
            task = twin or self._queue.submit(project, why=why, what=what, done=done)
            self._link(entry, task, "pending")
        return task

    def _project(self, name: str) -> Project:
        if folder := self._takeover.folders.get(name):
            return self._queue.projects.at(folder)
        if known := [project for project in self._queue.projects.all() if project.name == name]:
            if len(known) > 1:
                raise InvalidInputError(f"several projects are named {name!r}")
            return known[0]
        usual = Path.home() / "projects" / name
        if ".." in usual.parts or Path(name).anchor or not usual.is_dir():
            raise NotFoundError(f"{name!r} is not a registered project, nor a folder in ~/projects")
        return self._takeover.project(name, str(usual))

    def _linked(self, entry: _Entry) -> tuple[Task | None, str]:
        task_id, _, status = self._takeover.mark(entry.key).partition(" ")
        return self._queue.get(task_id) if task_id else None, status

    def _link(self, entry: _Entry, task: Task, status: str) -> None:
        self._takeover.set_mark(entry.key, f"{task.id} {status}")

    def _text(self) -> str:
        text = self._path.read_bytes().decode(errors="surrogateescape")
        if found := _MISREAD.search(text):
            line = text.count("\n", 0, found.start()) + 1
            raise InvalidInputError(
                f"line {line} cannot be read; save it as UTF-8, with LF or CRLF"
            )
        return text


def _entries(text: str) -> list[_Entry]:
    """Of several with one project and `what`, the last counts: it is the newest request."""
    visible = _INERT.sub(lambda hidden: "\n" * hidden[0].count("\n"), text.removeprefix("\ufeff"))
    entries: list[_Entry] = []
    for number, line in enumerate(well_formed(visible).split("\n")):
        if line.startswith("## "):
            entries.append(_Entry(line[3:].strip()))
        elif entries and (found := _FIELD.match(line)):
            entry, key = entries[-1], found[1].lower()
            entry.values[key], entry.lines[key] = found[2].strip(), number
            entry.last_line = number
    newest = {entry.key: entry for entry in entries if entry.values.keys() & {"what", "project"}}
    return sorted(newest.values(), key=lambda entry: entry.last_line)


def _shown(task: Task) -> str:
    return "pending" if task.is_open else task.status


def _record(lines: list[str], entry: _Entry, task: Task) -> None:
    outcome = {"status": _shown(task)}
    if task.status in ("failed", "human-required") and task.reason:
        outcome["error" if task.status == "failed" else "reason"] = one_line(task.reason)
    ending = "\r" if lines[entry.last_line].endswith("\r") else ""
    after = entry.last_line + 1
    lines[after:after] = [f"- {key}: {text[:500]}{ending}" for key, text in outcome.items()]
    outdated = [entry.lines[key] for key in _OUTCOME if key in entry.lines]
    for number in sorted(outdated, reverse=True):
        del lines[number]
