"""The smallest call to Claude, which starts a subscription's five-hour usage window."""

import tempfile
from pathlib import Path

from brain.errors import BrainError
from brain.tasks import agent
from brain.tasks.children import Children

PING_SECONDS = 30.0


def ping(seconds: float = PING_SECONDS) -> None:
    # --safe-mode turns hooks off, ours included, so a ping never counts as the user's activity.
    command = [agent.find_program(), "-p", "ping", "--max-turns", "1", "--safe-mode"]
    command += ["--no-session-persistence", "--tools", "", "--output-format", "json"]
    with tempfile.TemporaryDirectory(prefix="brain-", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        status = Children(folder).run(command, folder, folder / "output", seconds)
        outcome = agent.outcome_in(folder / "output")
    if status is None:
        raise BrainError(f"Claude gave no answer in {seconds:g} s")
    if status:
        raise BrainError(outcome.text if outcome else f"`claude` ended with status {status}")
