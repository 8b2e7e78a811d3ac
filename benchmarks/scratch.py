"""A throwaway project and user, so that a benchmark touches nothing of the real ones."""

import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path

from brain.memory.model import KINDS, Memory
from brain.service import Brain, Draft
from datasets import load_set


@contextmanager
def scratch_project(model: str = "off") -> Iterator[Path]:
    """An empty git repository. Meanwhile per-user state is temporary, and no worker is woken."""
    original = dict(os.environ)
    with tempfile.TemporaryDirectory() as folder:
        project = Path(folder, "project").resolve()
        subprocess.run(["git", "init", "--quiet", str(project)], check=True)
        for name in ("MCP_BRAIN_DIR", "BRAIN_LLM", "PYTHONDONTWRITEBYTECODE"):
            os.environ.pop(name, None)
        os.environ.update(BRAIN_HOME=f"{folder}/home", BRAIN_MODEL=model, BRAIN_WORKER="off")
        os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), original["PATH"]])
        try:
            yield project
        finally:
            os.environ.clear()
            os.environ.update(original)


def varied_memories(til: Path, count: int) -> list[Memory]:
    """`count` real notes, repeated as needed, spread evenly over the kinds."""
    notes = islice(cycle(load_set(til)[0].memories), count)
    return [
        Memory(f"n{number}", note.headline, note.content[:600], KINDS[number % len(KINDS)])
        for number, note in enumerate(notes)
    ]


def spliced_memories(notes: list[Memory], count: int) -> list[Memory]:
    """`count` different notes of natural length: the start of one real note, the end of another,
    and an identifier of their own, so that the vocabulary grows with the store."""
    chance = random.Random(0)

    def splice(first: str, second: str, separator: str) -> str:
        head, tail = first.split(separator), second.split(separator)
        return separator.join(head[: (len(head) + 1) // 2] + tail[(len(tail) + 1) // 2 :])

    spliced = []
    for number in range(count):
        first, second = chance.sample(notes, 2)
        identifier = "".join(chance.choices("abcdefghijklmnopqrstuvwxyz", k=8))
        body = splice(first.content, second.content, "\n\n")
        description = splice(first.description, second.description, " ")
        spliced.append(Memory(f"n{number:06}", description, f"{body}\n\nSee `{identifier}`."))
    return spliced


def fill(project: Path, memories: list[Memory]) -> None:
    with Brain.open(project) as brain:
        brain.save_all([Draft(memory) for memory in memories], "benchmark")
