"""How much one user asks of an LLM."""

import time

from brain.database import Database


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


def _today() -> str:
    return time.strftime("%Y-%m-%d")
