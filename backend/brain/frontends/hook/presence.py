"""Leaving at once where there is no store. The user's own hooks run in every folder."""

import os
from contextlib import closing
from pathlib import Path

from brain.agents.events import Event
from brain.store.location import locate


def folders_of(event: Event) -> tuple[str, ...]:
    return event.folders if any(event.folders) else (os.curdir,)


def may_have_store(event: Event) -> bool:
    return any(_may_have_store(Path(f)) for f in folders_of(event) if os.path.isdir(f))


def _may_have_store(folder: Path) -> bool:
    location = locate(folder)
    if location.layout.exists or os.environ.get("MCP_BRAIN_DIR"):
        return True
    if location.id_file and location.id_file.exists():
        return True  # It may have moved, with a store elsewhere noted under its old path.
    from brain.state.schema import state_database
    from brain.state.settings import Settings

    with closing(state_database()) as state:
        return state.path.exists() and bool(Settings(state, str(location.project)).get("store"))
