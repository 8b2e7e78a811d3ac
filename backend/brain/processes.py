"""Starting child processes apart from us, and ending them."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from typing import Any


def apart() -> dict[str, Any]:
    """Options for Popen: no terminal, no window, and a process group of its own."""
    if sys.platform == "win32":
        return {"creationflags": subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP}
    return {"start_new_session": True}


def kill_process_tree(process: "subprocess.Popen[Any]") -> None:
    """End a process that was started `apart`, and all that it started."""
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
    else:
        # A polite signal first lets git remove its lock files.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGTERM)
        with suppress(subprocess.TimeoutExpired):
            process.wait(timeout=2)
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()
