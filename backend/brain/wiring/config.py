"""What a host wants in its config files, and putting that into a document or taking it out."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from brain.agents import twins
from brain.errors import InvalidInputError
from brain.wiring.acceptance import Requirements
from brain.wiring.jsonc import Document, Keys
from brain.wiring.launcher import GIT_SETTING, SHARED_HOOK_COMMAND, is_ours

SERVER_NAME = "brain"
# The hook gives up by itself well before this.
HOOK_TIMEOUT_SECONDS = twins.HOOK_TIMEOUT_SECONDS


class HookFile(NamedTuple):
    """`hooks` gives each event's one entry of ours, which runs `command`.

    A file of any kind is `per_user` if it is among the user's own settings, outside the project.
    """

    path: Path
    command: str
    hooks: Mapping[str, Any]
    blank: str = "{}\n"
    requirements: Requirements = Requirements()
    per_user: bool = False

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
    """With no `server`, this is a file that must not name us.

    An entry `for_every_project` stays when one project is disconnected, as the launcher does.
    """

    path: Path
    server: Mapping[str, Any] | None
    keys: Keys = ("mcpServers", SERVER_NAME)
    per_user: bool = False
    blank: str = "{}\n"
    requirements: Requirements = Requirements()
    for_every_project: bool = False

    def slots(self) -> list[Keys]:
        return [self.keys[:-1]]

    def ours(self, document: Document) -> list[Keys]:
        return [self.keys] if is_ours(document.get(self.keys)) else []

    def apply(self, document: Document) -> None:
        existing = document.get(self.keys)
        if existing is not None and not is_ours(existing):
            raise InvalidInputError(f'it has another server named "{SERVER_NAME}"')
        document.put(self.keys, {**(existing or {}), **(self.server or {})})


class TomlServerFile(NamedTuple):
    """A `ServerFile` in TOML."""

    path: Path
    server: Mapping[str, Any] | None
    keys: Keys = ("mcp_servers", SERVER_NAME)
    per_user: bool = False
    requirements: Requirements = Requirements()


class OwnFile(NamedTuple):
    """A whole file of ours, such as a plugin. With no `text`, ours must not be there.

    It is known as ours by naming the launcher, or the git setting that does. With only the
    setting, it is fit for teammates to get.
    """

    path: Path
    text: str | None
    per_user: bool = False
    requirements: Requirements = Requirements()
    # What it does through the launcher, for `brain doctor` to try.
    events: tuple[str, ...] = ()
    starts_server: bool = False


ConfigFile = HookFile | ServerFile | TomlServerFile | OwnFile


class Plan(NamedTuple):
    """One host's files, of a project or of the user, and what the user still has to do."""

    files: list[ConfigFile]
    next_step: str


def is_wanted(file: ConfigFile) -> bool:
    if isinstance(file, OwnFile):
        return file.text is not None
    return isinstance(file, HookFile) or file.server is not None


def serves_every_project(file: ConfigFile) -> bool:
    return isinstance(file, ServerFile) and file.for_every_project


def is_shared(file: ConfigFile) -> bool:
    """Whether it finds the launcher through git, and so names no path of this machine."""
    if isinstance(file, OwnFile):
        text = file.text or ""
        return GIT_SETTING in text and not is_ours({"command": text.replace(GIT_SETTING, "")})
    return isinstance(file, HookFile) and file.command == SHARED_HOOK_COMMAND


def _find_ours(value: Any, keys: Keys) -> Iterator[Keys]:
    if is_ours(value):
        yield keys
    elif isinstance(value, dict | list):
        for key, child in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _find_ours(child, (*keys, key))
