"""What every system's timer is asked to start, and what each of them can do."""

import os
import subprocess
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath
from typing import NamedTuple

from brain.errors import BrainError, InvalidInputError
from brain.files import write_atomically
from brain.processes import find_program

NAME = "brain-schedule"
DESCRIPTION = "Brain's tasks and upkeep, while you are away"
TICK_MINUTES = 10

# They say where things are. No secret may join them, because others can read a timer.
_CARRIED = (
    "XDG_DATA_HOME",
    "XDG_CACHE_HOME",
    "XDG_CONFIG_HOME",
    "CLAUDE_CONFIG_DIR",
    "BRAIN_MODEL",
)
_SECONDS = 60


class Job(NamedTuple):
    script: PurePath
    variables: dict[str, str]
    arguments: tuple[str, ...] = ("schedule", "run")

    @classmethod
    def starting(cls, script: PurePath) -> "Job":
        """With this shell's PATH, since checks need the user's tools as well as git and claude."""
        variables = {"PATH": _search_path([*os.get_exec_path(), *os.defpath.split(os.pathsep)])}
        variables |= {name: os.environ[name] for name in _CARRIED if os.environ.get(name)}
        for text in (str(script), *variables.values()):
            if any(mark < " " or "\ud800" <= mark <= "\udfff" for mark in text):
                raise InvalidInputError(f"a timer cannot hold the characters in {text!r}")
        return cls(script, variables)

    def with_short_path(self) -> "Job":
        found = filter(None, map(find_program, ("claude", "git", "node")))
        needed = {*map(os.path.dirname, found), *os.defpath.split(os.pathsep)}
        kept = (folder for folder in self.variables["PATH"].split(os.pathsep) if folder in needed)
        return self._replace(variables=self.variables | {"PATH": os.pathsep.join(kept)})


class Timer(ABC):
    """One per user, so installing it again replaces it."""

    name: str
    note = ""

    @abstractmethod
    def units(self, job: Job) -> dict[str, str]:
        """What `install` would write, by where it goes."""

    @abstractmethod
    def install(self, job: Job) -> None: ...

    @abstractmethod
    def uninstall(self) -> bool:
        """Returns whether there was anything to remove."""

    @abstractmethod
    def is_active(self) -> bool:
        """Whether the system itself says that it will fire."""

    def last_status(self) -> int:
        """The exit status of the last tick, from a timer whose system does not keep it."""
        return 0


def call(*command: str, given: bytes = b"") -> bytes:
    """What the program printed. Raises BrainError with its own words if it fails."""
    if not (program := find_program(command[0])):
        raise BrainError(f"there is no `{command[0]}` program on PATH")
    try:
        ended = subprocess.run(
            [program, *command[1:]],
            input=given,
            capture_output=True,
            timeout=_SECONDS,
            env=os.environ | {"LC_ALL": "C"},
        )
    except subprocess.TimeoutExpired:
        raise BrainError(f"`{command[0]}` gave no answer in {_SECONDS} s") from None
    if ended.returncode:
        said = (ended.stderr or ended.stdout).decode(errors="replace").strip()
        raise BrainError(f"`{' '.join(command)}` failed: {said or f'status {ended.returncode}'}")
    return ended.stdout


def succeeds(*command: str) -> bool:
    try:
        call(*command)
    except BrainError:
        return False
    return True


@contextmanager
def on_trial(files: dict[Path, bytes]) -> Iterator[None]:
    """Write these files, and put back what was there if the system then refuses them."""
    before = {path: path.read_bytes() for path in files if path.exists()}
    try:
        for path, data in files.items():
            write_atomically(path, data)
        yield
    except BrainError:
        remove(path for path in files if path not in before)
        for path, data in before.items():
            write_atomically(path, data)
        raise


def remove(paths: Iterable[Path]) -> bool:
    existing = [path for path in paths if path.exists()]
    for path in existing:
        path.unlink()
    return bool(existing)


def _search_path(folders: list[str]) -> str:
    # A relative folder would let a repository supply its own `git`.
    usable = (folder for folder in folders if os.path.isabs(folder) and os.path.isdir(folder))
    return os.pathsep.join(dict.fromkeys(usable))
