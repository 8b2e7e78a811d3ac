"""Telling the host from its input. Config files cannot tell: hosts run each other's hooks."""

from typing import Protocol

from brain.agents import claude, copilot, cursor
from brain.agents.events import Event, Payload, Reply


class Host(Protocol):
    def read_event(self, payload: Payload) -> Event: ...

    def write_reply(self, event: Event, reply: Reply) -> Payload | None: ...


def host_of(payload: Payload) -> Host:
    if "cursor_version" in payload or "conversation_id" in payload:
        return cursor
    return copilot if "timestamp" in payload and "turn_id" not in payload else claude
