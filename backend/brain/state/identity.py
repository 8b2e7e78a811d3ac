"""Which project a folder holds, so that per-user state follows a project when its folder moves.

State is filed under the project's folder. A random id, kept in a file that travels with the
project, tells a moved project from a copy of it, and from another project at its old path.
"""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from brain.database import Database


class Site(NamedTuple):
    """A project as it is found on disk.

    An id file that is not `is_durable` lies in the store, where `git clean` can delete it.
    """

    folder: Path
    id_file: Path | None
    is_durable: bool


class Identity(NamedTuple):
    """`name` is the folder's first name, by which a shared store knows the project.

    `stamp` is the id file's inode and change time: a rename keeps them, and a copy does not.
    """

    id: str
    name: str
    folder: str
    id_file: str
    stamp: str
    origin: str


class Identities:
    def __init__(self, database: Database) -> None:
        self._database = database

    def find(self, site: Site) -> Identity | None:
        """The project's record, if it is up to date. This is all that most calls need."""
        known = self._where("folder", str(site.folder))
        return known if known and known.id == _read_id(site.id_file) else None

    def is_expected(self, site: Site) -> bool:
        """Whether this project, or another one in its folder, has been seen before."""
        return bool(_read_id(site.id_file) or self._where("folder", str(site.folder)))

    def register(self, site: Site, origin: str, former: Path | None = None) -> Identity | None:
        """Record the project, and move its state here if it has moved.

        `origin` is the address of its git remote. `former` is where it was before it had an id.
        Returns None where there is no place for an id file.
        """
        # Hooks import this module, and seldom get this far.
        from brain.files import write_atomically
        from brain.state.relocation import relocate

        if site.id_file is None:
            return None
        with self._database.transaction():
            if found := self.find(site):
                return found
            folder, written = str(site.folder), _read_id(site.id_file)
            known, previous = self._where("id", written), self._where("folder", folder)
            if known and not _is_copy(site, known):
                if previous:
                    self._set_aside(previous)
                relocate(self._database, known.folder, folder)
                return self._save(known._replace(folder=folder, id_file=str(site.id_file)))
            new_id = written if written and not known else os.urandom(8).hex()
            name = site.folder.name
            if previous and not known and _is_same_checkout(site, previous):
                new_id, name = previous.id, previous.name
            elif previous:
                is_fresh_clone = bool(origin) and origin == previous.origin
                self._set_aside(previous, keep=is_fresh_clone)
                name = previous.name if is_fresh_clone else name
            if former and not written and not self._where("folder", str(former)):
                relocate(self._database, str(former), folder)
                name = former.name
            if new_id != written:
                write_atomically(site.id_file, new_id.encode())
            stamp = _stamp(site.id_file)
            return self._save(Identity(new_id, name, folder, str(site.id_file), stamp, origin))

    def note_origin(self, identity: Identity, origin: str) -> Identity:
        is_same = origin == identity.origin
        return identity if is_same else self._save(identity._replace(origin=origin))

    def all(self) -> list[Identity]:
        """Also the projects whose folders have been deleted."""
        return [Identity(*row) for row in self._database.query("SELECT * FROM projects")]

    def _set_aside(self, identity: Identity, *, keep: bool = False) -> None:
        """Another project has taken its folder. Its state waits in case it turns up elsewhere."""
        from brain.state.relocation import relocate

        nowhere = f"gone-{identity.id}"
        relocate(self._database, identity.folder, nowhere, keep=keep)
        self._save(identity._replace(folder=nowhere))

    def _where(self, column: str, value: str) -> Identity | None:
        rows = self._database.query(f"SELECT * FROM projects WHERE {column} = ?", value)
        return Identity(*rows[0]) if rows else None

    def _save(self, identity: Identity) -> Identity:
        self._database.execute("REPLACE INTO projects VALUES (?, ?, ?, ?, ?, ?)", *identity)
        return identity


def _is_copy(site: Site, original: Identity) -> bool:
    """A move to another disk changes the stamp too, but leaves no original behind."""
    if _stamp(site.id_file) == original.stamp:
        return False
    if _read_id(Path(original.id_file)) == original.id:
        return True
    return not site.is_durable and os.path.isabs(original.folder) and os.path.isdir(original.folder)


def _is_same_checkout(site: Site, previous: Identity) -> bool:
    """Whether only the id file is gone: it was cleaned away, or now belongs in another place."""
    return not site.is_durable or _read_id(Path(previous.id_file)) == previous.id


def _read_id(path: Path | None) -> str:
    with suppress(OSError):
        if path and path.is_file():
            with path.open("rb") as file:
                found = re.fullmatch(rb"([0-9a-f]{16})\s*", file.read(32))
            return found[1].decode() if found else ""
    return ""


def _stamp(path: Path | None) -> str:
    with suppress(OSError):
        if path:
            status = path.stat()
            return f"{status.st_ino}-{status.st_ctime_ns}"
    return ""
