"""Indexing what an agent, git or a person changes in the store, and telling the client."""

import asyncio
import logging
import threading
import time

from lsprotocol import types

from brain.api.browsing import store_version
from brain.api.core import Brain
from brain.errors import BrainError
from brain.frontends.lsp import syncing
from brain.frontends.lsp.protocol import STORE_CHANGED
from brain.frontends.lsp.session import Session
from brain.workspace import request_pulls_in

POLL_SECONDS = 0.5
_RETRY_SECONDS = 30

logger = logging.getLogger(__name__)


def register(session: Session) -> None:
    session.feature(types.INITIALIZED)(start_watching)
    session.on_change.append(lambda: session.protocol.notify(STORE_CHANGED, {}))


def start_watching(session: Session, _params: types.InitializedParams) -> None:
    watcher = _Watcher(session, asyncio.get_running_loop())
    thread = threading.Thread(target=watcher.run, name="store watcher")
    thread.start()
    session.resources.callback(thread.join)
    session.resources.callback(watcher.stop.set)


class _Watcher:
    """Refreshes at short intervals. That is cheap, as `Brain` knows which files have changed."""

    def __init__(self, session: Session, loop: asyncio.AbstractEventLoop) -> None:
        self.stop = threading.Event()
        self._session = session
        self._loop = loop
        self._announced: object = None
        self._retried_at = time.monotonic()

    def run(self) -> None:
        request_pulls_in(self._session.folder)
        self._session.is_indexing = True
        last_error = ""
        while not self.stop.is_set():
            try:
                self._check(self._session.open_brain())
                last_error = ""
            except (BrainError, OSError) as error:
                if str(error) != last_error:
                    logger.warning("Cannot index the store: %s", error)
                last_error = str(error)
            finally:
                self._session.is_indexing = False
            self.stop.wait(POLL_SECONDS)

    def _check(self, brain: Brain) -> None:
        with brain.mutex:
            brain.refresh(self._on_progress)
            if (state := _visible_state(brain)) != self._announced:
                self._announced = state
                self._session.is_indexing = True
                if not self._loop.is_closed():
                    self._loop.call_soon_threadsafe(self._session.announce_change)
                if brain.exists:
                    brain.index.sync()
        # The worker does not wait for a later job, such as the next try of a failed sync.
        if brain.exists and time.monotonic() - self._retried_at > _RETRY_SECONDS:
            self._retried_at = time.monotonic()
            brain.workspace.jobs.wake_if_due()

    def _on_progress(self, _done: int, _total: int) -> None:
        self._session.is_indexing = True
        if self.stop.is_set():
            raise BrainError("the editor has closed")


def _visible_state(brain: Brain) -> tuple[object, ...]:
    """Differs whenever the client has something new to show."""
    if not brain.exists:
        return ()
    workspace = brain.workspace
    return store_version(brain), syncing.status(workspace, None), workspace.suggestions.current()
