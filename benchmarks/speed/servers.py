"""The three memory servers: how each is given notes, started, searched and written to."""

import json
import shutil
import sqlite3
import subprocess
import sys
import time
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, closing, suppress
from pathlib import Path

import anyio
import psutil

from brain.errors import BrainError
from brain.memory.model import Memory
from speed import installing
from speed.connection import Connection, Reply, connect

_INDEXING_PATIENCE_SECONDS = 1800


class Server(ABC):
    """All its files are under `home`."""

    name: str
    connection: Connection

    def __init__(self, home: Path) -> None:
        self.home = home
        self.command: list[str | Path] = []
        self.variables: dict[str, str] = {}

    @abstractmethod
    def put(self, notes: Iterable[Memory]) -> None:
        """Write notes to disk, before the server starts."""

    @abstractmethod
    async def search(self, query: str) -> Reply: ...

    @abstractmethod
    def names_in(self, reply: Reply) -> list[str]: ...

    @abstractmethod
    async def save(self, note: Memory) -> Reply: ...

    @abstractmethod
    async def index(self, count: int) -> None:
        """Return once `count` notes can be found, by meaning too if the server has vectors."""

    @asynccontextmanager
    async def running(self, *options: str) -> AsyncIterator[Connection]:
        async with connect([*self.command, *options], self.home, self.variables) as self.connection:
            yield self.connection
        await self.settle()

    async def seconds_to_index(self, count: int) -> float:
        """From the spawn to the first answer that draws on every note."""
        with anyio.fail_after(_INDEXING_PATIENCE_SECONDS):
            await self.index(count)
        seconds = time.perf_counter() - self.connection.spawned_at
        await self.settle()
        return seconds

    async def settle(self) -> None:  # noqa: B027
        """Wait for work that goes on in the background, so that it slows nobody else."""


class Brain(Server):
    name = "Brain"

    def __init__(self, home: Path) -> None:
        super().__init__(home)
        self.command = [Path(sys.executable).with_name("brain"), "mcp"]
        self.variables = {
            "BRAIN_HOME": str(home / "state"),
            "BRAIN_MODEL": str(installing.english_model()),
        }
        self._store = home / "project/.brain"

    def put(self, notes: Iterable[Memory]) -> None:
        """A store as a clone leaves it: committed, and never indexed."""
        _write_notes(self._store / "knowledge", notes, "description")
        (self._store / "config.toml").write_text("format = 1\n")
        (self.home / ".gitconfig").write_text("[user]\nname = Bench\nemail = bench@localhost\n")
        self._git("init", "--quiet", "..")
        self._git("init", "--quiet")
        self._git("-c", "core.bigFileThreshold=1", "add", ".")  # Straight into one pack.
        self._git("commit", "--quiet", "--message", "notes")

    async def search(self, query: str) -> Reply:
        return await self.connection.call("search", query=query)

    def names_in(self, reply: Reply) -> list[str]:
        return [hit["name"] for hit in json.loads(reply.text)["result"]]

    async def save(self, note: Memory) -> Reply:
        reply = await self.connection.call(
            "create", name=note.name, description=note.description, content=note.content
        )
        if self._git("log", "-1", "--format=%s").strip() != f"create: {note.name}":
            raise BrainError(f"{note.name} was not committed when its save returned")
        return reply

    async def index(self, count: int) -> None:
        # Until the model has loaded, a search is by keyword and leaves the vectors alone.
        await self.search("first search")
        while True:
            files = self.home.glob("state/cache/stores/*/vectors/*.sqlite")
            if any(_number(file, "SELECT documents FROM state") >= count for file in files):
                break
            await self.search("first search")
        await self.search("first search")

    async def settle(self) -> None:
        while any(map(self._is_our_worker, psutil.process_iter(["cmdline"]))):
            await anyio.sleep(0.2)

    def _is_our_worker(self, process: psutil.Process) -> bool:
        try:
            is_worker = (process.info["cmdline"] or [""])[-1] == "worker"
            return is_worker and process.environ().get("HOME") == str(self.home)
        except psutil.Error:
            return False

    def _git(self, *arguments: str) -> str:
        clean = {"HOME": str(self.home)}
        command = [shutil.which("git") or "git", *arguments]
        return subprocess.check_output(command, cwd=self._store, env=clean, text=True)


class BasicMemory(Server):
    name = "basic-memory"

    def __init__(self, home: Path) -> None:
        super().__init__(home)
        self.command = [installing.basic_memory(), "mcp"]
        self.variables = {
            "BASIC_MEMORY_HOME": str(home / "notes"),
            "BASIC_MEMORY_AUTO_UPDATE": "false",
            "BASIC_MEMORY_NO_PROMOS": "1",  # This is its switch for analytics too.
            "BASIC_MEMORY_SEMANTIC_EMBEDDING_MODEL": "sentence-transformers/all-MiniLM-L6-v2",
            "BASIC_MEMORY_SEMANTIC_EMBEDDING_CACHE_DIR": str(installing.basic_memory_model()),
            "FASTMCP_CHECK_FOR_UPDATES": "off",
            "HF_HUB_OFFLINE": "1",
            "HF_HUB_DISABLE_TELEMETRY": "1",
        }

    def put(self, notes: Iterable[Memory]) -> None:
        _write_notes(self.home / "notes", notes, "title")

    async def search(self, query: str) -> Reply:
        # Its cut-off for similarity is set for another model.
        return await self.connection.call(
            "search_notes", query=query, min_similarity=0.0, output_format="json"
        )

    def names_in(self, reply: Reply) -> list[str]:
        if reply.text.startswith("# Search Failed"):
            print(f"  {self.name}: {reply.text.splitlines()[0]}", file=sys.stderr)
            return []
        paths = [hit["file_path"] for hit in json.loads(reply.text)["results"]]
        return list(dict.fromkeys(Path(path).stem for path in paths))

    async def save(self, note: Memory) -> Reply:
        return await self.connection.call(
            "write_note", title=note.description, content=note.content, directory=note.name
        )

    async def index(self, count: int) -> None:
        embedded = (
            "SELECT count(DISTINCT entity_id) FROM search_vector_chunks"
            " WHERE embedding_status = 'ready'"
        )
        while _number(self.home / ".basic-memory/memory.db", embedded) < count:
            await anyio.sleep(0.5)
        await self.search("first search")

    async def settle(self) -> None:
        """It embeds a saved note after it has answered."""
        process = self.connection.process
        with suppress(psutil.Error):
            while True:
                before = sum(process.cpu_times()[:2])
                await anyio.sleep(0.3)
                if sum(process.cpu_times()[:2]) - before < 0.05:
                    return


class ServerMemory(Server):
    """The reference server. It matches substrings, and has no index."""

    name = "server-memory"

    def __init__(self, home: Path) -> None:
        super().__init__(home)
        self._file = home / "memory.jsonl"
        self.command = ["node", installing.server_memory()]
        self.variables = {"MEMORY_FILE_PATH": str(self._file)}

    def put(self, notes: Iterable[Memory]) -> None:
        self.home.mkdir(parents=True)
        lines = (json.dumps({"type": "entity", **self._entity(note)}) for note in notes)
        self._file.write_text("\n".join(lines), encoding="utf-8")

    async def search(self, query: str) -> Reply:
        return await self.connection.call("search_nodes", query=query)

    def names_in(self, reply: Reply) -> list[str]:
        return [entity["name"] for entity in json.loads(reply.text)["entities"]]

    async def save(self, note: Memory) -> Reply:
        return await self.connection.call("create_entities", entities=[self._entity(note)])

    async def index(self, count: int) -> None:
        await self.search("first search")

    @staticmethod
    def _entity(note: Memory) -> dict[str, object]:
        observations = [text for text in (note.description, note.content) if text]
        return {"name": note.name, "entityType": "note", "observations": observations}


def _write_notes(folder: Path, notes: Iterable[Memory], title_key: str) -> None:
    folder.mkdir(parents=True)
    for note in notes:
        title = json.dumps(note.description, ensure_ascii=False)
        header = f"---\n{title_key}: {title}\n---\n\n" if note.description else ""
        (folder / f"{note.name}.md").write_text(header + note.content, encoding="utf-8")


def _number(database: Path, sql: str) -> int:
    """A figure from a server's own database, or 0 while it cannot be had."""
    try:
        with closing(sqlite3.connect(f"{database.as_uri()}?mode=ro", uri=True)) as connection:
            return (connection.execute(sql).fetchone() or [0])[0]
    except sqlite3.Error:
        return 0
