"""Finding programs, starting child processes apart from us, and ending them."""

import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

# How npm's and pnpm's .cmd files hand over to a program.
_SHIM_TARGET = re.compile(r'"%(?:dp0%|~dp0)\\([^"]+\.exe)"\s+%\*')


def find_program(name: str) -> str | None:
    """The program on PATH, in a form that can be given any arguments."""
    return _find_on_windows(name) if sys.platform == "win32" else shutil.which(name)


def apart() -> dict[str, Any]:
    """Options for Popen: no terminal, no window, and a process group of its own."""
    if sys.platform == "win32":
        return {"creationflags": subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP}
    return {"start_new_session": True}


def kill_process_tree(process: "subprocess.Popen[Any]") -> None:
    """End a process that was started `apart`, and all that it started."""
    if sys.platform == "win32":
        command = ["taskkill", "/F", "/T", "/PID", str(process.pid)]
        subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, **apart())
        process.kill()
    else:
        # A polite signal first lets git remove its lock files.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGTERM)
        with suppress(subprocess.TimeoutExpired):
            process.wait(timeout=2)
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def _find_on_windows(name: str) -> str | None:
    # Not shutil.which, which looks first in the working directory: a project that anyone wrote.
    folders = [Path(folder) for folder in os.get_exec_path() if os.path.isabs(folder)]
    paths = (
        folder / f"{name}{suffix}" for folder in folders for suffix in (".exe", ".cmd", ".bat")
    )
    if not (found := next(filter(os.path.isfile, paths), None)):
        return None
    # cmd would read a batch file's arguments again, and break JSON at its quotes, % and &.
    if found.suffix != ".exe" and (
        shim := _SHIM_TARGET.search(found.read_text("utf-8", "replace"))
    ):
        target = found.parent.joinpath(*shim[1].split("\\"))
        found = target if target.is_file() else found
    return str(found)
