"""Runs one command for a runner, and kills it and its children when the runner stops.

The runner holds our standard input. That closes even when the runner is killed, so no agent goes
on working, and spending, with nobody to stop it.
"""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Callable
from typing import NoReturn

from filelock import FileLock

from brain.processes import apart, kill_process_tree

_NOT_RUNNABLE = 127


def main() -> NoReturn:
    command, input_path, lock_path = json.loads(sys.stdin.buffer.readline())
    with FileLock(lock_path), open(input_path, "rb") as given:
        try:
            child = subprocess.Popen(
                command, shell=isinstance(command, str), stdin=given, **apart()
            )
        except OSError as error:
            print(error, file=sys.stderr, flush=True)
            os._exit(_NOT_RUNNABLE)
        over = threading.Event()

        def until(wait: Callable[[], object]) -> None:
            wait()
            over.set()

        for wait in (child.wait, sys.stdin.buffer.read):
            threading.Thread(target=until, args=(wait,), daemon=True).start()
        over.wait()
        kill_process_tree(child)
    # A thread may still be reading, which would hold up an orderly exit.
    os._exit(child.returncode if child.returncode >= 0 else 128 - child.returncode)


if __name__ == "__main__":
    main()
