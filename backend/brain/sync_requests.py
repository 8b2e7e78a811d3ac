"""Asking the worker to sync. Hooks and saves come here, so it runs no git and imports little."""

from contextlib import closing
from pathlib import Path

from brain.errors import BrainError
from brain.state.log import log_failure
from brain.store.layout import Layout
from brain.store.location import origin_url
from brain.workspace import Workspace

PERSONAL = "personal"


def request_sync(workspace: Workspace, layout: Layout, *, delay: float = 0) -> None:
    if has_remote(layout):
        workspace.queue("sync", PERSONAL if layout.personal else "", delay=delay)


def request_pulls(workspace: Workspace) -> None:
    """For when a conversation starts."""
    for layout in with_remotes(workspace):
        request_sync(workspace, layout)


def request_pulls_in(folder: Path) -> None:
    """For when a server starts, which must go on whatever becomes of this."""
    try:
        with closing(Workspace(folder)) as workspace:
            request_pulls(workspace)
    except (BrainError, OSError) as error:
        log_failure("asking for a sync", error)


def with_remotes(workspace: Workspace) -> list[Layout]:
    return list(filter(has_remote, (workspace.layout, workspace.personal_layout)))


def has_remote(layout: Layout) -> bool:
    """Never true of a team's store, which has no repository of its own."""
    return bool(origin_url(layout.root / ".git"))
