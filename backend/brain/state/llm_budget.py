"""How much one user asks of an LLM, and whether a call of ours is under way.

Hooks load this, so what only a caller needs is imported where it is used.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from brain.database import Database
from brain.state.paths import data_folder

# Longer than any call, so that only a killed caller's marker is ever this old.
_MARKER_SECONDS = 150
_OWN_SESSION_PREFIX = "b4a1b4a1-b4a1-"


class LlmBudget:
    """One provider's calls, over all projects. Days are local."""

    def __init__(self, database: Database, provider: str) -> None:
        self._database = database
        self._provider = provider

    def calls_today(self) -> int:
        sql = "SELECT calls FROM llm_days WHERE provider = ? AND day = ?"
        return self._database.value(sql, self._provider, _today()) or 0

    def take_call(self, cap: int) -> bool:
        """Count a call that is about to be made, unless today has had `cap` of them."""
        return bool(self._update_today("calls = calls + 1 WHERE calls < ?", cap))

    def halt(self, seconds: float) -> None:
        self._update_today("halted_until = ? WHERE true", time.time() + seconds)

    def seconds_halted(self) -> float:
        sql = "SELECT max(halted_until) FROM llm_days WHERE provider = ?"
        until: float = self._database.value(sql, self._provider) or 0
        return max(until - time.time(), 0)

    def _update_today(self, change: str, value: float) -> int:
        row = (self._provider, _today())
        self._database.execute("INSERT OR IGNORE INTO llm_days (provider, day) VALUES (?, ?)", *row)
        sql = f"UPDATE llm_days SET {change} AND provider = ? AND day = ?"
        return self._database.execute(sql, value, *row)


def seconds_until_tomorrow() -> float:
    year, month, day, *_ = time.localtime()
    return time.mktime((year, month, day + 1, 0, 0, 0, 0, 0, -1)) - time.time()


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


def _today() -> str:
    return time.strftime("%Y-%m-%d")
