"""Our own calls to an agent's CLI, whose hooks must not take them for a user's conversation.

Hooks load this, so what only a caller needs is imported where it is used.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from brain.state.paths import data_folder

# Longer than any call, so that only a killed caller's marker is ever this old.
_MARKER_SECONDS = 150
_OWN_SESSION_PREFIX = "b4a1b4a1-b4a1-"


@contextmanager
def sole_agent_call() -> Iterator[bool]:
    """Hold the user's one permit to run an agent's CLI. Yields False if another call has it.

    It never waits, because the call that holds the permit may be the one that led here.
    """
    from filelock import FileLock, Timeout

    lock = FileLock(data_folder() / "llm.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        yield False
        return
    try:
        _marker().touch()
        yield True
    finally:
        _marker().unlink(missing_ok=True)
        lock.release()


def llm_call_in_progress() -> bool:
    """Whether we are running an agent's CLI right now, so that a hook may be its doing."""
    try:
        return abs(time.time() - _marker().stat().st_mtime) < _MARKER_SECONDS
    except OSError:
        return False


def new_own_session_id() -> str:
    """A fresh UUID that `is_own_session` recognises, also after the call has ended."""
    import uuid

    return _OWN_SESSION_PREFIX + str(uuid.uuid4())[len(_OWN_SESSION_PREFIX) :]


def is_own_session(session_id: str) -> bool:
    return session_id.startswith(_OWN_SESSION_PREFIX)


def _marker() -> Path:
    return data_folder() / "llm.running"
