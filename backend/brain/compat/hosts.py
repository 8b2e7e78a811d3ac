"""Released names that the host record has superseded."""

from typing import Protocol

from brain.agents.events import Event, Payload, Reply


class HookReader(Protocol):
    def read_event(self, payload: Payload) -> Event: ...

    def write_reply(self, event: Event, reply: Reply) -> Payload | None: ...
