"""What happened in a task, for its owner to read. Secrets are removed."""

import time
from contextlib import suppress
from pathlib import Path

from brain.tasks import agent
from brain.tasks.cleaning import cleaned
from brain.tasks.model import Task


def write_log(task: Task, heading: str, text: str = "") -> None:
    entry = f"== {time.strftime('%Y-%m-%d %H:%M:%S')} {heading}\n{text}".strip()
    task.home.mkdir(parents=True, exist_ok=True, mode=0o700)
    with (task.home / "log.txt").open("a", encoding="utf-8", errors="replace") as log:
        log.write(f"{cleaned(entry)}\n\n")


def read_log(task: Task) -> str:
    """Including what a running agent has done so far."""
    written = ""
    with suppress(FileNotFoundError):
        written = (task.home / "log.txt").read_text(encoding="utf-8", errors="replace")
    return written + cleaned(agent.readable(agent_output(task)))


def log_unfinished_run(task: Task) -> bool:
    """Move the output of a run that was cut short into the log. Returns whether there was one."""
    if not (output := agent_output(task)).exists():
        return False
    write_log(task, "Claude Code was interrupted", agent.readable(output))
    output.unlink()
    return True


def agent_output(task: Task) -> Path:
    """Numbered, so that a result is taken exactly once, wherever the runner is killed."""
    return task.home / f"agent-{task.agent_runs}.jsonl"
