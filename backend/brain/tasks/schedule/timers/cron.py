"""One line in the user's crontab. Every other line is kept byte for byte."""

import shlex

from brain.errors import BrainError
from brain.processes import find_program
from brain.tasks.schedule.timers.base import NAME, TICK_MINUTES, Job, Timer, call

_MARK = f"# {NAME}"
_MAX_LINE_BYTES = 990  # Vixie cron's commands end at 1,000.


class Cron(Timer):
    name = "cron"

    def units(self, job: Job) -> dict[str, str]:
        return {"your crontab": _our_line(job)}

    def install(self, job: Job) -> None:
        others = b"".join(line for line in _read() if not _is_ours(line))
        ending = b"\n" if others and not others.endswith(b"\n") else b""
        call("crontab", "-", given=others + ending + _our_line(job).encode())

    def uninstall(self) -> bool:
        lines = _read() if find_program("crontab") else []
        others = [line for line in lines if not _is_ours(line)]
        if others != lines:
            call("crontab", "-", given=b"".join(others))
        return others != lines

    def is_active(self) -> bool:
        return any(_is_ours(line) and not line.lstrip().startswith(b"#") for line in _read())


def cron_line(times: str, job: Job, ending: str = "") -> str:
    for candidate in (job, job.with_short_path()):
        variables = (f"{name}={text}" for name, text in candidate.variables.items())
        # With a "=" in its path, `env` would take the script for one more variable.
        start = ("/bin/sh", "-c", 'exec "$0" "$@"') if "=" in str(job.script) else ()
        words = ("env", *variables, *start, str(job.script), *job.arguments)
        line = f"{times} {' '.join(map(_quoted, words))}{ending}\n"
        if len(line.encode()) <= _MAX_LINE_BYTES:
            return line
    raise BrainError("the paths are too long for a crontab's line")


def _our_line(job: Job) -> str:
    return cron_line(f"*/{TICK_MINUTES} * * * *", job, f" >/dev/null 2>&1 {_MARK}")


def _quoted(word: str) -> str:
    # Crons differ in whether they unescape \% and \\. Spelled like this, the shell gets it right.
    return "\\%".join(shlex.quote(part).replace("\\", "\\''") for part in word.split("%"))


def _is_ours(line: bytes) -> bool:
    return line.rstrip().endswith(f"2>&1 {_MARK}".encode())


def _read() -> list[bytes]:
    try:
        return call("crontab", "-l").splitlines(keepends=True)
    except BrainError as error:
        # To take any other failure for an empty table would wipe the user's.
        if "no crontab for" in str(error) or "No such file" in str(error):
            return []
        raise
