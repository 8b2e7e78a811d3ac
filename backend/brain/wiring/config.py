"""What a host wants in its config files, and putting that into a document or taking it out."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from brain.errors import InvalidInputError
from brain.wiring.acceptance import Requirements
from brain.wiring.jsonc import Document, Keys
from brain.wiring.launcher import is_ours

SERVER_NAME = "brain"
# The hook gives up by itself well before this.
HOOK_TIMEOUT_SECONDS = 10


class HookFile(NamedTuple):
    """`hooks` gives each event's one entry of ours, which runs `command`."""

    path: Path
    command: str
    hooks: Mapping[str, Any]
    blank: str = "{}\n"
    requirements: Requirements = Requirements()

    def slots(self) -> list[Keys]:
        """The containers that our entries go into."""
        return [("hooks", event) for event in self.hooks]

    def ours(self, document: Document) -> list[Keys]:
        return list(_find_ours(document.get(("hooks",)), ("hooks",)))

    def apply(self, document: Document) -> None:
        for event, entry in self.hooks.items():
            slot = ("hooks", event)
            entries = document.get(slot)
            existing = list(_find_ours(entries, slot))
            # Only the command is renewed, so that a user's own matcher or time-out stays.
            for keys in existing:
                document.put((*keys, "command"), self.command)
            if not existing:
                document.put((*slot, len(entries) if isinstance(entries, list) else 0), entry)


class ServerFile(NamedTuple):
    """With no `server`, this is a file that must not name us."""

    path: Path
    server: Mapping[str, Any] | None
    keys: Keys = ("mcpServers", SERVER_NAME)
    per_user: bool = False
    blank: str = "{}\n"
    requirements: Requirements = Requirements()

    def slots(self) -> list[Keys]:
        return [self.keys[:-1]]

    def ours(self, document: Document) -> list[Keys]:
        return [self.keys] if is_ours(document.get(self.keys)) else []

    def apply(self, document: Document) -> None:
        existing = document.get(self.keys)
        if existing is not None and not is_ours(existing):
            raise InvalidInputError(f'it has another server named "{SERVER_NAME}"')
        document.put(self.keys, {**(existing or {}), **(self.server or {})})


ConfigFile = HookFile | ServerFile


class Plan(NamedTuple):
    """One host's files in one project, and what the user still has to do in that host."""

    files: list[ConfigFile]
    next_step: str


def is_wanted(file: ConfigFile) -> bool:
    return isinstance(file, HookFile) or file.server is not None


def _find_ours(value: Any, keys: Keys) -> Iterator[Keys]:
    if is_ours(value):
        yield keys
    elif isinstance(value, dict | list):
        for key, child in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _find_ours(child, (*keys, key))
