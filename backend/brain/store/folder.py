"""The store's folder: its layout, its format version and its lock."""

import tomllib
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from brain.errors import InvalidInputError, StoreError
from brain.files import write_atomically
from brain.memory.encoding import decode
from brain.memory.model import Status
from brain.store.exclude import set_excluded
from brain.store.git import GitError
from brain.store.layout import FOLDERS, areas_of
from brain.store.location import find_checkout
from brain.store.notes import holds_secret
from brain.store.repository import Repository
from brain.store.scan import Area

FORMAT_VERSION = 1

_LOCK_SECONDS = 60
_README = """\
# Project memory

Coding agents read and write these notes through Brain. Each is plain Markdown: edit it freely.

- `knowledge/` holds the memories.
- `inbox/` holds what was learned or proposed and awaits review.
- `archive/` holds what was forgotten. `brain restore NAME` brings it back.
"""


class Store:
    def __init__(self, root: Path, lock_path: Path) -> None:
        self.root = root
        self.repository = Repository(root)
        self._lock_path = lock_path
        self._lock = FileLock(lock_path, timeout=_LOCK_SECONDS)

    @property
    def exists(self) -> bool:
        return self.root.is_dir()

    @property
    def areas(self) -> list[Area]:
        return areas_of(self.root)

    def folder(self, status: Status) -> Path:
        return self.root / FOLDERS[status]

    def path_for(self, name: str, status: Status) -> Path:
        return self.folder(status) / f"{name}.md"

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Hold the store for one change. The system releases the lock if we are killed."""
        try:
            self._lock_path.parent.mkdir(parents=True, exist_ok=True)
            self._lock.acquire(poll_interval=0.01)
        except Timeout as error:
            raise StoreError(f"another process has held {self.root} for a minute") from error
        except OSError as error:
            raise StoreError(f"cannot lock {self._lock_path}: {error.strerror}") from error
        try:
            yield
        finally:
            self._lock.release()

    def prepare(self) -> None:
        """Make the store ready for a write, creating what is missing. Hold the lock."""
        self.check_writable()
        scaffold = {"config.toml": f"format = {FORMAT_VERSION}\n", "README.md": _README}
        is_new = not (self.root / "config.toml").exists()
        if not is_new and self.repository.exists:
            return
        for name, text in scaffold.items():
            if not (self.root / name).exists():
                write_atomically(self.root / name, text.encode())
        self.folder("active").mkdir(exist_ok=True)
        if checkout := find_checkout(self.root.parent):
            set_excluded(checkout, self.root, excluded=True)
        # Without git the files are still saved, and history starts once git is there.
        with suppress(GitError):
            if not self.repository.exists:
                self.repository.create()
            self.repository.commit([self.root / name for name in scaffold], "init: store")

    def commit(self, paths: Collection[Path], message: str) -> list[Path]:
        """Commit `paths`, except the files in which a person has typed a secret. Returns those."""
        if not self.repository.exists:
            self.repository.create()
        held = [path for path in paths if holds_secret(path)]
        self.repository.commit(set(paths) - set(held), message)
        return held

    def check_writable(self) -> None:
        for path in (self.root, self.root / "config.toml", *(area.folder for area in self.areas)):
            if path.is_symlink():
                raise StoreError(
                    f"{path} is a symbolic link, which a store may not follow; "
                    "to keep a store elsewhere, set MCP_BRAIN_DIR"
                )
        if (found := self.format_version()) > FORMAT_VERSION:
            raise StoreError(
                f"{self.root} has format {found}, and this Brain writes format {FORMAT_VERSION}; "
                "upgrade Brain to change it"
            )

    def format_version(self) -> int:
        path = self.root / "config.toml"
        try:
            found = tomllib.loads(decode(path.read_bytes())).get("format", 1)
        except (FileNotFoundError, NotADirectoryError):
            return FORMAT_VERSION
        except (OSError, InvalidInputError, tomllib.TOMLDecodeError) as error:
            raise StoreError(f"cannot read {path}: {error}") from error
        if not isinstance(found, int):
            raise StoreError(f"cannot read {path}: `format` must be a whole number")
        return found
