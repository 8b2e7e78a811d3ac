"""The files of wasurenagusa's scheduler, read as far as they make sense."""

import json
from datetime import datetime
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic.alias_generators import to_camel

from brain.state.wasurenagusa import user_folder
from brain.store.git.checkout import find_checkout


class _Record(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, extra="allow")


class SpecPaths(_Record):
    steering: str = ""
    specs: list[str] = []


class Configured(_Record):
    name: str
    path: str
    spec_paths: SpecPaths = SpecPaths()


class Config(_Record):
    projects: list[Any] = []
    idle_threshold_minutes: float | None = None
    max_concurrent_tasks: int | None = None
    ping_timeout_ms: float = 30_000


class InProject(_Record):
    """By itself, a `meta.json`, whose answers are the extra fields."""

    project: str
    project_path: str


class Evaluation(_Record):
    timestamp: str = ""
    result: str
    reason: str = ""
    suggestion: str | None = None


class AutonomousTask(InProject):
    id: str
    why: str
    what: str
    done: str
    status: str
    retry_count: int = 0
    created_at: str = ""
    evaluation_history: list[Evaluation] = []
    human_required_reason: str | None = None


class Change(InProject):
    """An entry of the change log, or of the queue of spec updates."""

    id: str = ""
    timestamp: str = ""
    status: str = "pending"
    changed_files: list[str] = []
    spec_paths: SpecPaths = SpecPaths()


class LastSession(_Record):
    ended_at: datetime | None = None


Record = TypeVar("Record", bound=_Record)


class SchedulerFiles:
    """What cannot be read goes to `problems`, and hides nothing else."""

    def __init__(self) -> None:
        self.folder = user_folder() / "scheduler"
        self.problems: list[str] = []
        self.config = self._one("config.json", Config) or Config()

    def configured(self) -> list[Configured]:
        return self._valid("config.json", self.config.projects, Configured)

    def registered(self) -> list[InProject]:
        paths = sorted(self.folder.glob("projects/**/meta.json"))
        metas = (self._one(str(path.relative_to(self.folder)), InProject) for path in paths)
        return [meta for meta in metas if meta]

    def tasks(self) -> list[AutonomousTask]:
        found = self._list("autonomous-tasks.json", AutonomousTask)
        return [
            task for task in found if task.status in ("pending", "in-progress", "human-required")
        ]

    def changes(self) -> list[Change]:
        found = self._list("queue.json", Change) + self._list("change-log.json", Change)
        return [change for change in found if change.status in ("pending", "in-progress")]

    def last_session(self) -> float:
        session = self._one("last-session.json", LastSession)
        return session.ended_at.timestamp() if session and session.ended_at else 0

    def may_queue(self, name: str) -> bool:
        """Not if it is a link into a repository, where anybody's commit could add a task."""
        checkout = find_checkout((self.folder / name).resolve().parent)
        if checkout and not Path.home().resolve().is_relative_to(checkout.top):
            self.complain(name, f"it lies in the repository {checkout.top}, so it cannot add tasks")
            return False
        return True

    def complain(self, name: str, problem: object) -> None:
        if (text := f"{self.folder / name}: {problem}") not in self.problems:
            self.problems.append(text)

    def _one(self, name: str, shape: type[Record]) -> Record | None:
        content = self._json(name)
        return next(iter(self._valid(name, [] if content is None else [content], shape)), None)

    def _list(self, name: str, shape: type[Record]) -> list[Record]:
        if (content := self._json(name)) is None or not self.may_queue(name):
            return []
        return self._valid(name, content if isinstance(content, list) else [content], shape)

    def _valid(self, name: str, items: list[Any], shape: type[Record]) -> list[Record]:
        records = []
        for number, item in enumerate(items, 1):
            try:
                records.append(shape.model_validate(item))
            except ValidationError as error:
                first = error.errors()[0]
                field = ".".join(map(str, first["loc"]))
                self.complain(name, f"entry {number} is skipped ({field}: {first['msg']})")
        return records

    def _json(self, name: str) -> Any:
        try:
            content = json.loads((self.folder / name).read_text(encoding="utf-8-sig"))
            # JavaScript cuts text in the middle of an emoji, and writes the half that is left.
            return json.loads(json.dumps(content, ensure_ascii=False).encode(errors="replace"))
        except FileNotFoundError:
            return None
        except (OSError, ValueError) as error:
            self.complain(name, f"cannot be read ({error})")
            return None
