"""Noticing when any process changes the task queue."""

import asyncio
from contextlib import closing

from brain.errors import BrainError
from brain.frontends.lsp.protocol import TASKS_CHANGED
from brain.frontends.lsp.session import Session
from brain.frontends.lsp.watch import POLL_SECONDS
from brain.tasks.queue import Queue


async def announce_queue_changes(session: Session) -> None:
    """Until cancelled. The first announcement covers whatever happened before the watch began."""
    announced: int | None = -1
    queue = Queue()
    with closing(queue.database):
        while True:
            if (version := await asyncio.to_thread(_version, queue)) != announced:
                announced = version
                session.protocol.notify(TASKS_CHANGED, {})
            await asyncio.sleep(POLL_SECONDS)


def _version(queue: Queue) -> int | None:
    try:
        queue.database.reopen_if_replaced()
        if queue.notice_dead_runner():
            return None  # Our own commit leaves the version as it is.
        return queue.database.data_version()
    except BrainError:
        return None  # The client hears the cause from its own request.
