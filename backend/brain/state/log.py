"""The log of failures that had nobody to be shown to. `brain doctor` reads it."""

import time
from contextlib import suppress
from pathlib import Path

from brain.errors import BrainError
from brain.state.paths import data_folder
from brain.text import one_line, shortened

_MAX_BYTES = 500_000
_MAX_SUMMARY_CHARACTERS = 500


def log_path() -> Path:
    return data_folder() / "errors.log"


def log_failure(where: str, error: BaseException) -> None:
    """Append one line, followed by an indented traceback for a bug. Never raises OSError."""
    import traceback

    from brain.memory.secrets import redact

    summary = str(error) if isinstance(error, BrainError) else repr(error)
    summary = shortened(one_line(redact(summary).text), _MAX_SUMMARY_CHARACTERS)
    entry = f"{time.strftime('%Y-%m-%d %H:%M:%S')} {where}: {summary}\n"
    if not isinstance(error, BrainError):
        entry += "".join(traceback.format_tb(error.__traceback__))
    path = log_path()
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        if path.exists() and path.stat().st_size > _MAX_BYTES:
            path.replace(path.with_suffix(".old.log"))
        with path.open("a", encoding="utf-8", errors="backslashreplace") as log:
            log.write(redact(entry).text)


def recent_failures(days: int = 7, limit: int = 5) -> list[str]:
    try:
        lines = log_path().read_text(encoding="utf-8", errors="replace").splitlines()
    except OSError:
        return []
    since = time.strftime("%Y-%m-%d", time.localtime(time.time() - days * 86400))
    return [line for line in lines if line[:1].isdigit() and line >= since][-limit:]
