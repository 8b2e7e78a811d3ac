"""How long each hook takes, as a multiple of starting a bare Python.

Usage: python benchmarks/hook_speed.py TIL_FOLDER
"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

from filelock import FileLock

from brain.memory.guard import read_guard
from brain.memory.model import Memory
from brain.state.jobs import worker_lock_path
from scratch import fill, scratch_project, varied_memories

GOALS = {1_000: 6, 10_000: 10}
ROUNDS = 15
BARE = [sys.executable, "-c", "pass"]
HOOK = [str(Path(sys.executable).with_name("brain")), "hook"]

# 200 guards: how many of each kind, and how each is made.
KINDS: dict[int, Callable[[int], dict[str, Any]]] = {
    90: lambda n: {"command": rf"^tool{n} (add|remove)\b"},
    40: lambda n: {"code": rf"\bold_api{n}\(", "files": ["*.py", f"lib{n}/**"]},
    20: lambda n: {"syntax": f"legacy{n}($$$)", "files": "*.py"},
    15: lambda n: {"path": f"generated{n}/**"},
    9: lambda n: {"read": f"secrets{n}/**"},
    8: lambda n: {"tool": f"__danger{n}$"},
    6: lambda n: {"commit": f"TICKET-{n}0"},
    5: lambda n: {"pr": f"DRAFT-{n}"},
    4: lambda n: {"finish": True, "changed": f"api{n}/**", "unless_changed": "/CHANGELOG.md"},
    2: lambda n: {"command": "^git commit", "changed": "*.py", "unless_ran": f"^make test{n}"},
    1: lambda _: {"command": r"^npm (install|i)\b", "level": "block"},
}
GUARDS = [read_guard(make(n)) for count, make in KINDS.items() for n in range(count)]
GUARDED = [Memory(f"g{n}", f"Rule {n}", kind="dont", guard=g) for n, g in enumerate(GUARDS)]

SHELL = {"tool_name": "Bash", "tool_input": {"command": "cd web && git rebase main | tee log"}}
EDIT = {"file_path": "src/pay.py", "old_string": "a = 1", "new_string": "a = charge(card)"}
EVENTS: dict[str, dict[str, Any]] = {
    "SessionStart": {"source": "startup"},
    "UserPromptSubmit": {"prompt": "How do I list the indexes of a table in Postgres?"},
    "PreToolUse (command)": SHELL,
    "PreToolUse (denied)": SHELL | {"tool_input": {"command": "cd web && sudo npm i"}},
    "PreToolUse (edit)": {"tool_name": "Edit", "tool_input": EDIT},
    "PreToolUse (git state)": SHELL | {"tool_input": {"command": "git commit -am 'Fix it'"}},
    "PreToolUse (syntax)": {"tool_name": "Edit", "tool_input": EDIT | {"new_string": "legacy7(a)"}},
    "PostToolUse": {"tool_name": "Read", "tool_input": {"file_path": "package.json"}},
    "PostToolUseFailure": SHELL | {"error": "Exit code 1\nerror: cannot rebase: unstaged changes"},
    "Stop": {},
}


def main(til: Path) -> None:
    print(f"{'memories':>8}  {'event':22} {'ms':>6} {'bare ms':>8} {'ratio':>6} {'goal':>5}")
    for size, goal in GOALS.items():
        with scratch_project() as project:
            fill(project, [*varied_memories(til, size - len(GUARDED)), *GUARDED])
            # Starting the worker is part of a hook's cost. Holding its lock sends it home again.
            del os.environ["BRAIN_WORKER"]
            worker_lock = FileLock(worker_lock_path())
            worker_lock.acquire()
            for label, fields in EVENTS.items():
                event = {"hook_event_name": label.split()[0], "cwd": str(project), **fields}
                # Taking turns exposes both to the same noise. Each round is a new conversation.
                pairs = [
                    (timed(HOOK, event | {"session_id": f"{label}{n}"}), timed(BARE, {}))
                    for n in range(ROUNDS)
                ]
                hook, bare = map(median, zip(*pairs, strict=True))
                print(f"{size:8}  {label:22} {hook:6.1f} {bare:8.1f} {hook / bare:6.1f} {goal:5}")
            worker_lock.release()


def timed(command: list[str], event: dict[str, Any]) -> float:
    time.sleep(0.15)  # Lets a woken worker finish.
    start = time.perf_counter()
    subprocess.run(command, input=json.dumps(event).encode(), capture_output=True, check=True)
    return (time.perf_counter() - start) * 1000


if __name__ == "__main__":
    main(Path(sys.argv[1]))
