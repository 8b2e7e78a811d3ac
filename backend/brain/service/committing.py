"""Getting saved files into history, now or later. The caller holds the store."""

import time
from collections.abc import Collection
from pathlib import Path

from brain.errors import BrainError
from brain.service.hand_edits import commit_all_hand_edits
from brain.state.log import log_failure
from brain.state.paths import mirrors_folder
from brain.store.folder import Store
from brain.store.git.running import GitError, GitMissingError
from brain.store.mirror import Mirror
from brain.workspace import Workspace

# A project's hooks can be slow, and may stash the user's work while they run.
_SECONDS_AFTER_A_REFUSAL = 600


def commit(workspace: Workspace, store: Store, paths: Collection[Path], message: str) -> str:
    """Commit one change. Returns a warning for its author if that has to wait."""
    try:
        if store.is_team:
            held = _commit_for_team(workspace, store, store.with_history(paths), message)
        else:
            held = store.commit(paths, message)
    except GitMissingError as error:
        return f"Saved without history: {error}."
    except GitError as error:
        workspace.queue("commit", delay=1)
        return f"Saved, and will be committed later: {error}."
    finally:
        update_mirror(workspace, store)
    return f"{held[0]} holds what looks like a secret, and is not committed." if held else ""


def commit_pending(workspace: Workspace, store: Store, *, in_background: bool) -> None:
    """Commit what had to wait. Raises GitError if it still has to.

    In a team's store that is only what we saved: a hand edit is the user's work to commit.
    """
    try:
        if not store.is_team:
            commit_all_hand_edits(store)
        elif not in_background or is_commit_due(workspace):
            _commit_deferred(workspace, store)
    finally:
        update_mirror(workspace, store)


def is_commit_due(workspace: Workspace) -> bool:
    return any(later.not_before <= time.time() for later in workspace.deferred.waiting()[:1])


def update_mirror(workspace: Workspace, store: Store) -> None:
    location = workspace.location
    is_at_risk = location.checkout and not location.is_shared and not store.layout.personal
    try:
        if is_at_risk and (store.is_team or (store.root / ".git").is_dir()):
            Mirror.of(store, mirrors_folder()).update(store, location)
    except (BrainError, OSError) as error:
        log_failure("mirroring the store", error)


def _commit_for_team(
    workspace: Workspace, store: Store, paths: list[Path], message: str
) -> list[Path]:
    if not paths:
        return []
    # Noted first, so that the commit is still made if this process is killed.
    workspace.deferred.add(message, paths)
    return _commit_deferred(workspace, store)


def _commit_deferred(workspace: Workspace, store: Store) -> list[Path]:
    """Returns the files that were held back for their secrets."""
    held: list[Path] = []
    for deferred in workspace.deferred.waiting():
        if workspace.settings.text("team_commits") == "auto":
            store.repository.check_idle()
            prefix = workspace.settings.text("team_commit_prefix").strip()
            try:
                held += store.commit(deferred.paths, f"{prefix} {deferred.message}".lstrip())
            except GitError:
                workspace.deferred.postpone(deferred, _SECONDS_AFTER_A_REFUSAL)
                raise
        workspace.deferred.remove(deferred)
    return held
