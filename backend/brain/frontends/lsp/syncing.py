"""Syncing on request, and saying how the last sync went."""

from brain.api.core import Brain
from brain.api.syncing import join, sync_all
from brain.frontends.lsp.open_files import answer_after_saving
from brain.frontends.lsp.protocol import Json, optional_text
from brain.frontends.lsp.session import Session
from brain.state.syncs import SyncRecord
from brain.workspace import Workspace


def register(session: Session) -> None:
    session.answer_at_once("syncStatus", status)
    answer_after_saving(session, "sync", sync_now)


def status(workspace: Workspace, _params: object) -> Json:
    """`stores` has an entry for each store with a remote."""
    stores = []
    for layout in workspace.layouts_with_remotes:
        record = SyncRecord(workspace.state, layout.root)
        stores.append(
            {"personal": layout.personal, "syncedAt": record.succeeded_at, "error": record.error}
        )
    return {"isTeam": workspace.layout.is_team, "stores": stores}


def sync_now(brain: Brain, params: object) -> Json:
    """Sync every store that has a remote, or join the project's to `url`."""
    if (url := optional_text(params, "url")) is None:
        results = sync_all(brain, by_hand=True)
    else:
        results = [join(brain, brain.store, url, brain.workspace.folder)]
    return {
        "received": sum(len(synced.received) for synced in results),
        "conflicts": [path for synced in results for path in synced.conflicts],
        "held": [path for synced in results for path in synced.held],
    }
