"""Ending child processes."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from typing import Any


def kill_process_tree(process: "subprocess.Popen[Any]") -> None:
    """End a process that was started in a session of its own, and all that it started."""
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
