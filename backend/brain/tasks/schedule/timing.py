"""When a cycle may work: the night, the user's absence, and how the last cycle went."""

from contextlib import closing
from datetime import datetime

from pydantic import BaseModel

from brain.state.activity import last_hook_call
from brain.state.records import Records
from brain.state.schema import activity_database
from brain.state.settings import Settings
from brain.tasks.queue import Queue
from brain.text import local_time

# Just over Claude's five-hour usage window, so that each cycle meets a fresh one.
CYCLE_SECONDS = 305 * 60

_LAST_CYCLE = "schedule last cycle"


class Cycle(BaseModel):
    """With no `finished_at`, it is under way or was killed. `left` are the tasks still pending."""

    started_at: float
    finished_at: float | None = None
    result: str = ""
    failures: list[str] = []
    left: list[str] = []

    @classmethod
    def last(cls, settings: Settings) -> "Cycle | None":
        saved = Records(settings.database).get(_LAST_CYCLE)
        return cls.model_validate_json(saved) if saved else None

    def save(self, settings: Settings) -> None:
        Records(settings.database).set(_LAST_CYCLE, self.model_dump_json())


def describe(settings: Settings) -> str:
    at_night = settings.text("schedule") == "night"
    hours = f"at night ({settings.text('schedule_night')})" if at_night else "every five hours"
    minutes = settings.text("schedule_idle_minutes")
    return f"{hours}, once no agent has been used for {minutes} minutes"


def why_not_start(settings: Settings, queue: Queue, now: float) -> str:
    """Why no cycle should begin, or "" if one should."""
    return why_not_work(settings, now) or _why_too_soon(Cycle.last(settings), queue, now)


def why_not_work(settings: Settings, now: float) -> str:
    """Asked again before each task."""
    night = settings.text("schedule_night")
    if settings.text("schedule") == "night" and not is_within(night, now):
        return f"it is outside the night window ({night})"
    return why_not_idle(settings.number("schedule_idle_minutes"), now)


def why_not_idle(minutes: float, now: float, last_seen_elsewhere: float = 0) -> str:
    # A later time comes from a clock that was wrong, and must not stop work until then.
    soon = now + 60
    with closing(activity_database()) as activity:
        last = last_hook_call(activity, before=soon)
    if last < last_seen_elsewhere < soon:
        last = last_seen_elsewhere
    if minutes and now < (away := last + minutes * 60):
        used, counted_away = local_time(last), local_time(away)
        return f"you used an agent at {used}, so the schedule waits until {counted_away}"
    return ""


def is_within(window: str, moment: float) -> bool:
    """`window` is HH:MM-HH:MM in local time. One that ends where it starts is the whole day."""
    start, end = (edge.zfill(5) for edge in window.split("-"))
    hour = datetime.fromtimestamp(moment).strftime("%H:%M")
    return start <= hour < end if start < end else hour >= start or hour < end


def _why_too_soon(last: Cycle | None, queue: Queue, now: float) -> str:
    if not (last and last.finished_at and 0 <= now - last.started_at < CYCLE_SECONDS):
        return ""
    allowed = {project.folder for project in queue.projects.allowed()}
    for task in queue.tasks(statuses=("pending",)):
        is_ready = task.not_before <= now and not queue.projects.needs_approval(task)
        if task.id in last.left and task.folder in allowed and is_ready:
            return ""
    return f"the next cycle is not due before {local_time(last.started_at + CYCLE_SECONDS)}"
