"""What each kind of job does."""

import json
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

from brain.anchors.freshness import Freshness
from brain.importers.first_use import import_once
from brain.learn.capture import Capture
from brain.learn.consolidation import consolidate
from brain.learn.forgetting import expire_unused
from brain.learn.precedence import note_overruled
from brain.llm import LlmUnavailableError
from brain.service import Brain
from brain.service.committing import AWAIT_HOOKS, update_mirror, wait_for_hooks
from brain.service.syncing import SyncError, send_unsent, sync_in_background
from brain.workspace import PERSONAL_SYNC


def _commit(brain: Brain, _: str) -> None:
    """Catch up with all that changed outside a save: index it, commit it and send it."""
    brain.refresh()
    brain.index.sync()
    brain.commit_pending(in_background=True)
    send_unsent(brain)
    _tidy(brain)


def _await_hooks(brain: Brain, _: str) -> None:
    if wait_for_hooks(brain.workspace, brain.store):
        brain.commit_pending(in_background=True)


def _tidy(brain: Brain, _: str = "") -> None:
    brain.workspace.activity.drop_old_conversations()
    with closing(Freshness(brain.workspace)) as freshness:
        # Hooks have no time to look for moved code, and read these verdicts instead.
        for memory in brain.catalog.having("anchor"):
            freshness.states(memory)
    note_overruled(brain)
    if brain.store.exists:
        with brain.writing():
            update_mirror(brain.workspace, brain.store)
    expire_unused(brain)
    consolidate(brain)


def _capture(brain: Brain, request: str) -> None:
    transcript, conversation, use_llm = json.loads(request)
    # A host names a transcript even when it has been told to write none.
    if Path(transcript).is_file() and brain.store.exists:
        Capture(brain, use_llm=use_llm).read(Path(transcript), conversation)
    _tidy(brain)


def _ask_again(brain: Brain, postponed: str) -> None:
    try:
        Capture(brain).ask_again(postponed)
    except LlmUnavailableError as error:
        brain.workspace.queue("ask-again", postponed, delay=max(error.retry_after, 60))


def _sync(brain: Brain, which: str) -> None:
    store = brain.personal if which == PERSONAL_SYNC else brain.store
    if store.layout.has_remote:
        with suppress(SyncError):
            sync_in_background(brain, store)


def _import(brain: Brain, folder: str) -> None:
    import_once(brain, Path(folder))


def _fetch_model(brain: Brain, _: str) -> None:
    brain.fetch_model()
    brain.index.sync()


HANDLERS: dict[str, Callable[[Brain, str], None]] = {
    "ask-again": _ask_again,
    AWAIT_HOOKS: _await_hooks,
    "capture": _capture,
    "commit": _commit,
    "import": _import,
    "sync": _sync,
    "tidy": _tidy,
    "model": _fetch_model,
}
