"""Users of one store who work without a pause, and start again whenever they are killed."""

import itertools
import json
import random
import subprocess
import threading
import time
from contextlib import suppress
from typing import NamedTuple

from lsp.client import Client
from reliability.wire import mcp_server
from support.hooks import Claude

SHARED = "shared"


class Write(NamedTuple):
    """An acknowledged write. Its `word` occurs in no other."""

    name: str
    word: str
    answer: str
    seconds: float


class User(threading.Thread):
    def __init__(self, label, project, seed):
        super().__init__(name=label, daemon=True)
        self.project, self.random = project, random.Random(f"{seed} {label}")
        self.process = None
        self.is_done = False
        self.created, self.edited, self.failures, self.reads = [], [], [], 0
        self._words = (f"{label}x{number}x" for number in itertools.count())

    def run(self):
        while not self.is_done:
            try:
                self.work()
            except Exception as error:
                if self.process.wait() != -9:
                    self.failures.append(f"{self.name}: {error!r}")

    def write(self, record, save):
        """`save` takes a word, and returns the memory's name and the whole answer."""
        word, start = next(self._words), time.monotonic()
        name, answer = save(word)
        record.append(Write(name, word, json.dumps(answer), time.monotonic() - start))

    def read(self, search):
        """One's own latest memory is found, whoever has been killed since."""
        if self.created:
            latest = self.created[-1]
            assert latest.name in [found["name"] for found in search(latest.word)], latest
            self.reads += 1

    def command(self, *arguments, data=b""):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        self.process = subprocess.Popen(["brain", *arguments], cwd=self.project, **pipes)
        output, complaint = self.process.communicate(data)
        assert self.process.returncode == 0, complaint
        return json.loads(output or "{}")

    def pause(self):
        time.sleep(self.random.uniform(0, 0.5))


class Agent(User):
    def work(self):
        with mcp_server(self.project) as self._server:
            self.process = self._server.process
            self._server.greet()
            while not self.is_done:
                self.write(self.created, self._create)
                self.write(self.edited, self._edit)
                self.read(lambda word: self._call("search", query=word)["result"])
                self.pause()

    def _create(self, word):
        return word, self._call("create", name=word, description=word, content="Text")

    def _edit(self, word):
        return SHARED, self._call("update", name=SHARED, content=word)

    def _call(self, tool, **arguments):
        result = self._server.call(tool, **arguments)
        assert "error" not in result, result
        return result


class Editor(User):
    def work(self):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self.process = subprocess.Popen(["brain", "lsp"], cwd=self.project, **pipes)
        try:
            self._client = client = Client(self.process, self.project)
            client.request("initialize", rootUri=self.project.as_uri(), capabilities={})
            client.notify("initialized")
            while not self.is_done:
                self.write(self.created, self._create)
                client.request("brain/pin", name=self.created[-1].name)
                self.read(lambda word: client.request("brain/search", query=word))
                self.pause()
        finally:
            with suppress(OSError):
                self.process.stdin.close()
            self.process.wait(60)

    def _create(self, word):
        answer = self._client.request("brain/create", description=word, kind="knowledge")
        return answer["memory"]["name"], answer


class Terminal(User):
    def work(self):
        self.write(self.created, lambda word: (word, self.command("add", word, "--json")))
        self.read(lambda word: self.command("search", word, "--json")["results"])


class Hooks(User):
    def work(self):
        event, fields = self.random.choice(
            [
                ("SessionStart", {"source": "startup"}),
                ("UserPromptSubmit", {"prompt": "What does the shared note say?"}),
                ("PreToolUse", {"tool_name": "Bash", "tool_input": {"command": "ls"}}),
                ("Stop", {"transcript_path": ""}),
            ]
        )
        self.command("hook", data=Claude(self.project).payload(event, **fields))
        self.reads += 1
        self.pause()
