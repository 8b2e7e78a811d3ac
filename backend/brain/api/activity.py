"""What was learned, recalled, stopped and overridden in a project."""

from collections.abc import Iterator
from typing import get_args

from brain.errors import InvalidInputError
from brain.state.activity import EventType, NotedEvent
from brain.workspace import Workspace

EVENT_TYPES: tuple[EventType, ...] = get_args(EventType)


def recent_events(workspace: Workspace, limit: int, of_type: str = "") -> list[NotedEvent]:
    """The last `limit` events, the newest first."""
    if of_type and of_type not in EVENT_TYPES:
        raise InvalidInputError(f"unknown type {of_type[:40]!r}; use {', '.join(EVENT_TYPES)}")
    events = _with_overridden_stops(workspace.activity.events())
    return [event for event in events if of_type in ("", event.type)][::-1][:limit]


def _with_overridden_stops(events: list[NotedEvent]) -> Iterator[NotedEvent]:
    """An override is shown with the detail of the stop that it overrode."""
    stops: dict[tuple[str, str], str] = {}
    for event in events:
        key = event.name, event.conversation
        if event.type == "stopped":
            stops[key] = event.detail
        yield event._replace(detail=stops.get(key, "")) if event.type == "overridden" else event
