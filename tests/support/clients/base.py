"""What every agent's real client has in common in a test: a script, and what its model was sent.

Only the project's own copies in `.tools` are run, each in the test's throwaway HOME.
"""

import os
import shutil
import subprocess
from collections import deque
from typing import NamedTuple

from support.environment import TOOLS
from support.loopback import LoopbackService
from support.programs import unavailable


class Run(NamedTuple):
    command: str


class Write(NamedTuple):
    """`path` is absolute."""

    path: str
    text: str


class Mcp(NamedTuple):
    """A call of one of Brain's tools."""

    tool: str
    arguments: dict


class Client(LoopbackService):
    """One host's client, and the scripted model that it talks to, within a `with` block.

    A subclass sets `name`, and writes `prepare`, `trust`, `command` and `answer`.
    """

    name = ""

    def __init__(self):
        super().__init__()
        self.variables = {}
        self._script = deque()
        self._seen = []

    def prepare(self):
        """Point the client at `self.url`, with telemetry and updates off."""

    def trust(self, project):
        """Take the steps that `brain init` leaves to the user."""

    def command(self):
        """The headless command. It reads the prompt from its input."""

    def answer(self, exchange):
        """Reply to a request with `self.next_step(exchange.body)`, in the model's protocol."""

    def __enter__(self):
        self.prepare()
        return super().__enter__()

    def talk(self, project, prompt, *steps):
        """Hold a conversation. Returns all the text of each request to the model."""
        self._script, self._seen = deque(steps), []
        finished = subprocess.run(
            self.command(),
            input=prompt,
            capture_output=True,
            encoding="utf-8",
            cwd=project,
            env={**os.environ, "PWD": str(project), **self.variables},
            timeout=180,
        )
        assert (finished.returncode, list(self._script)) == (0, []), finished
        return self._seen

    def next_step(self, request):
        """A `Run`, `Write` or `Mcp`, or the model's last words."""
        self._seen.append("\n".join(_strings(request)))
        return self._script.popleft() if self._script else "Done."

    def handle_post(self, exchange):
        self.answer(exchange)


def installed(folder, program):
    """The path of a program that npm has installed into `.tools/FOLDER`."""
    path = shutil.which(TOOLS / folder / "node_modules" / ".bin" / program)
    return path or unavailable(f"{program} is not installed in .tools; see `make doctor`")


def _strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for child in value.values() if isinstance(value, dict) else value:
            yield from _strings(child)
