"""Indexing what an agent, git or a person changes in the store, and telling the client."""

import asyncio
import logging
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import watchfiles
from lsprotocol import types

from brain.errors import BrainError
from brain.frontends.lsp import syncing
from brain.frontends.lsp.protocol import STORE_CHANGED
from brain.frontends.lsp.session import Session
from brain.service import Brain
from brain.store.overlay import Overlay
from brain.workspace import request_pulls_in

POLL_SECONDS = 0.5
_RETRY_SECONDS = 30

logger = logging.getLogger(__name__)


def register(session: Session) -> None:
    session.feature(types.INITIALIZED)(start_watching)
    session.on_change.append(lambda: session.protocol.notify(STORE_CHANGED, {}))


def start_watching(session: Session, _params: types.InitializedParams) -> None:
    loop = asyncio.get_running_loop()
    stop = threading.Event()

    def announce_changes() -> None:
        request_pulls_in(session.folder)
        for _ in _changes(session, stop):
            session.is_indexing = True
            try:
                brain = session.open_brain()
                with brain.mutex:
                    brain.refresh(lambda _done, _total: _raise_if_set(stop), thorough=True)
                    if not loop.is_closed():
                        loop.call_soon_threadsafe(session.announce_change)
                    if brain.exists:
                        brain.index.sync()
            except (BrainError, OSError) as error:
                logger.warning("Cannot index the store: %s", error)
            finally:
                session.is_indexing = False

    watcher = threading.Thread(target=announce_changes, name="store watcher")
    watcher.start()
    session.resources.callback(watcher.join)
    session.resources.callback(stop.set)


def _raise_if_set(stop: threading.Event) -> None:
    if stop.is_set():
        raise BrainError("the editor has gone")


def _changes(session: Session, stop: threading.Event) -> Iterator[None]:
    """Yields after each change, also when the store appears, goes away or is replaced."""
    force_polling = None
    yield  # The catalog may be that of a store which has since been deleted.
    while not stop.is_set():
        try:
            brain = session.open_brain()
            if brain.exists:
                yield from _changes_in(brain, stop, force_polling)
        except (BrainError, FileNotFoundError):
            pass  # The client hears of a store that will not open from its own requests.
        except (OSError, RuntimeError) as error:
            if not force_polling:
                logger.warning("Polling the store, because it cannot be watched: %s", error)
            force_polling = True
        stop.wait(POLL_SECONDS)


def _changes_in(brain: Brain, stop: threading.Event, force_polling: bool | None) -> Iterator[None]:
    roots = _roots(brain)
    elsewhere: object = None
    revision = brain.catalog.revision()
    retried_at = time.monotonic()

    def is_visible(_change: watchfiles.Change, path: str) -> bool:
        depth = max(len(root.parts) for root in roots if Path(path).is_relative_to(root))
        return not any(part.startswith(".") for part in Path(path).parts[depth:])

    batches = watchfiles.watch(
        *roots,
        watch_filter=is_visible,
        stop_event=stop,
        debounce=500,
        force_polling=force_polling,
        rust_timeout=int(POLL_SECONDS * 1000),
        yield_on_timeout=True,
    )
    for number, batch in enumerate(batches):
        # A watch follows the folder, not its name, so a new folder needs a new watch.
        is_deleted = any((watchfiles.Change.deleted, str(root)) in batch for root in roots)
        if is_deleted or _roots(brain) != roots:
            yield
            return
        workspace = brain.workspace
        # The worker does not stay for a later job, such as the next try of a failed sync.
        if time.monotonic() - retried_at > _RETRY_SECONDS:
            retried_at = time.monotonic()
            workspace.jobs.wake_if_due()
        # A lesson's evidence and a sync's outcome are recorded after the files, outside the store.
        before = elsewhere
        elsewhere = workspace.learning.evidence_count(), syncing.status(workspace, None)
        # Rule files lie outside the store too, and a hook may have been first to follow them.
        lags = Overlay(brain.catalog).current_state() is None
        last_revision, revision = revision, brain.catalog.revision()
        # The first report covers whatever happened before the watch began.
        if batch or number == 0 or elsewhere != before or lags or revision != last_revision:
            yield
            revision = brain.catalog.revision()


def _roots(brain: Brain) -> dict[Path, int]:
    """The stores' folders that exist, each with its identity on disk."""
    found = {}
    for folder in (brain.store.root, brain.store.layout.local, brain.personal.root):
        with suppress(FileNotFoundError):
            found[folder.resolve()] = folder.stat().st_ino
    return found
