"""The work that a prompt asks for, or that a step leads up to."""

import os
import re
from collections.abc import Collection
from pathlib import Path

from brain.agents.events import Event
from brain.memory.activities import ACTIVITIES, FILES, matches
from brain.workspace import Workspace

_SCRIPT_CHARACTERS = 2000
_MAX_PATHS = 20
_READERS = {"cat", "head", "tail", "sed", "nl", "less", "bat", "get-content"}


def activities_beginning(event: Event, paths: list[str], among: Collection[str]) -> list[str]:
    """Those of the activities `among` that the event, which touches `paths`, is a sign of."""
    prompt, commands = "", _commands(event)
    if event.prompt:
        from brain.recall.excerpts import users_words

        prompt = users_words(event.prompt)
    found = [
        activity.name
        for activity in ACTIVITIES
        if activity.name in among
        if matches(activity.prompts, prompt)
        or matches(activity.commands and f"^(?:{activity.commands})", "\n".join(commands))
        or matches(activity.paths, "\n".join(paths))
    ]
    return [*found, FILES] if paths and FILES in among else found


def paths_touched(workspace: Workspace, event: Event) -> list[str]:
    """The project's files that a tool read or edited. Some hosts read through the shell."""
    folder = event.folders[0]
    named = [*event.tool.paths] if event.tool else []
    for program, *words in map(str.split, _commands(event)):
        if program.lower() in _READERS:
            named += [word for word in words[:_MAX_PATHS] if _is_file(folder, word)]
    paths = (workspace.relative(Path(folder, path)) for path in named[:_MAX_PATHS])
    return [path for path in paths if path]


def _is_file(folder: str, word: str) -> bool:
    return os.path.isfile(os.path.join(folder, word))


def _commands(event: Event) -> list[str]:
    """A script's commands, roughly: a cue is not worth the time that parsing the shell takes."""
    if not (event.tool and event.tool.command):
        return []
    script = event.tool.command[:_SCRIPT_CHARACTERS].partition("<<")[0]
    # A quoted word may be a path. Longer quoted text is a message or a pattern.
    script = re.sub(r"""(["'])([\w./-]*)\1|"[^"]*"|'[^']*'""", lambda m: m[2] or "_", script)
    commands = (re.sub(r"^(?:\w+=\S* +)+", "", c.strip()) for c in re.split(r"[;&|(\n]", script))
    return [command for command in commands if command]
