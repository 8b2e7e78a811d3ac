"""Starting a task's programs: with a time limit, under a supervisor, and without our secrets."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from brain.environment import INSIDE_TASK, environment_for_agents
from brain.errors import BrainError
from brain.processes import apart

_POLL_SECONDS = 0.25
_SECONDS_TO_DIE = 30


class StoppedError(Exception):
    """The task was cancelled, or its runner is shutting down."""


class Children:
    """The programs of one task, run one at a time. `home` is the task's own folder."""

    def __init__(self, home: Path, should_stop: Callable[[], bool] = lambda: False) -> None:
        self._lock = home / "child.lock"
        self._should_stop = should_stop

    def wait_for_earlier(self) -> None:
        """The program of a runner that was killed takes a moment to end."""
        try:
            with FileLock(self._lock, timeout=_SECONDS_TO_DIE):
                return
        except Timeout:
            raise BrainError("a program of an earlier run is still working on this task") from None

    def run(
        self,
        command: str | list[str],
        folder: Path,
        output: Path,
        seconds: float,
        *,
        stdin: Path | None = None,
        variables: dict[str, str] | None = None,
    ) -> int | None:
        """The exit status, or None after a time-out. A string is a shell command."""
        order = json.dumps([command, str(stdin or os.devnull), str(self._lock)])
        deadline = time.monotonic() + seconds
        with (
            output.open("wb") as written,
            subprocess.Popen(
                [sys.executable, "-P", "-m", "brain.tasks.supervisor"],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=written,
                stderr=subprocess.STDOUT,
                cwd=folder,
                env=environment_for_agents() | {INSIDE_TASK: "1"} | (variables or {}),
                **apart(),
            ) as supervisor,
        ):
            # Leaving this block closes the supervisor's input, and waits for it to clean up.
            assert supervisor.stdin
            supervisor.stdin.write(f"{order}\n".encode())
            while time.monotonic() < deadline:
                with suppress(subprocess.TimeoutExpired):
                    return supervisor.wait(_POLL_SECONDS)
                if self._should_stop():
                    raise StoppedError
        return None


def tail(output: Path, size: int) -> str:
    with output.open("rb") as file:
        file.seek(max(0, output.stat().st_size - size))
        return file.read().decode(errors="replace").strip()
