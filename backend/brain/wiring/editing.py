"""Changing one config file, with a receipt that lets the change be undone to the byte."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Literal

from brain.errors import InvalidInputError
from brain.files import write_atomically
from brain.store.git.exclude import set_excluded
from brain.wiring.acceptance import objection
from brain.wiring.config import ConfigFile, ServerFile
from brain.wiring.jsonc import Document, Keys
from brain.wiring.launcher import SHARED_HOOK_COMMAND
from brain.wiring.project import Project

# A faulty file is `skipped` if we needed to change it, and `left` if we did not.
Action = Literal["created", "updated", "removed", "unchanged", "skipped", "left"]


@dataclass
class _Receipt:
    """What the entries alone cannot tell. It holds none of the file's values, so no secrets."""

    existed: bool = False
    blank_text: str | None = None
    empty_containers: dict[str, str] = field(default_factory=dict)
    folders_made: int = 0
    hidden: bool = False


class ConfigEditor:
    """Raises InvalidInputError for a file that cannot be edited safely."""

    def __init__(self, project: Project, file: ConfigFile) -> None:
        self._project, self._file = project, file
        self._per_user = isinstance(file, ServerFile) and file.per_user
        self._path = file.path.resolve() if self._per_user else project.real_path(file.path)
        self._text = _read(self._path)
        self._is_blank = (self._text or "").strip("\ufeff \t\r\n") in ("", "{}")
        self._document = Document(file.blank if self._is_blank else self._text or "")

    @property
    def names_us(self) -> bool:
        return bool(self._file.ours(self._document))

    @property
    def is_current(self) -> bool:
        return self._edited() == self._text

    @property
    def objection(self) -> str:
        """Why the host would not use our entries in this file, or nothing."""
        return objection(self._document, self._file.requirements)

    def add(self) -> Action:
        text = self._edited()
        if text == self._text:
            return "unchanged"
        if not (self.names_us and _load_receipt(self._project, self._file)):
            self._save(self._survey())
        if self._per_user and self._text is None:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._path.touch(0o600)  # Its host will keep credentials in it.
        self._write(text)
        return "created" if self._text is None else "updated"

    def hide(self) -> bool:
        """Keep a file that names this machine's paths out of git. Returns whether it showed."""
        checkout = self._project.checkout
        if not checkout or self._project.standing(self._path) != "uncommitted":
            return False
        receipt = _load_receipt(self._project, self._file) or _Receipt()
        receipt.hidden = True
        self._save(receipt)
        return set_excluded(checkout, self._path, excluded=True)

    def withdraw(self) -> Action:
        receipt = _load_receipt(self._project, self._file)
        if not receipt and SHARED_HOOK_COMMAND in self._document.text:
            return "unchanged"  # A teammate put it there.
        action = self._remove_entries(receipt or _Receipt()) if self.names_us else "unchanged"
        if receipt:
            if receipt.hidden and self._project.checkout:
                set_excluded(self._project.checkout, self._path, excluded=False)
            for folder in self._path.parents[: receipt.folders_made]:
                with suppress(OSError):  # It holds something else by now.
                    folder.rmdir()
            self._save(None)
        return action

    def _edited(self) -> str:
        document = Document(self._document.text)
        self._file.apply(document)
        return document.text

    def _survey(self) -> _Receipt:
        containers = {slot[:n] for slot in self._file.slots() for n in range(len(slot) + 1)}
        return _Receipt(
            existed=self._text is not None,
            blank_text=self._text if self._is_blank else None,
            empty_containers={
                json.dumps(keys): self._document.source(keys)
                for keys in containers
                if self._document.get(keys) in ({}, [])
            },
            folders_made=sum(not folder.exists() for folder in self._path.parents),
        )

    def _remove_entries(self, receipt: _Receipt) -> Action:
        document = self._document
        while ours := self._file.ours(document):
            self._remove(ours[-1], receipt)
        has_comments = "/" in document.text  # A document with no values has no other slash.
        if document.get() in ({}, json.loads(self._file.blank)) and not has_comments:
            if not receipt.existed:
                self._path.unlink()
                return "removed"
            if receipt.blank_text is not None:
                self._write(receipt.blank_text)
                return "updated"
        self._write(document.text)
        return "updated"

    def _remove(self, keys: Keys, receipt: _Receipt) -> None:
        """Remove an entry, and the containers that were there only to hold it."""
        self._document.remove(keys)
        parent = keys[:-1]
        if self._document.get(parent):
            return
        source = self._document.source(parent)
        if original := receipt.empty_containers.get(json.dumps(parent)):
            if "".join(source.split()) == "".join(original.split()):  # No comment has been added.
                self._document.set_source(parent, original)
        elif parent and not source[1:-1].strip():
            self._remove(parent, receipt)

    def _write(self, text: str) -> None:
        write_atomically(self._path, text.encode(errors="surrogateescape"))

    def _save(self, receipt: _Receipt | None) -> None:
        value = json.dumps(asdict(receipt)) if receipt else None
        self._project.workspace.records.set(_receipt_key(self._file), value)


def was_wired(project: Project, file: ConfigFile) -> bool:
    """Whether this user's `brain init` changed the file, whatever has become of it since."""
    return _load_receipt(project, file) is not None


def _load_receipt(project: Project, file: ConfigFile) -> _Receipt | None:
    saved = project.workspace.records.get(_receipt_key(file))
    return _Receipt(**json.loads(saved)) if saved else None


def _receipt_key(file: ConfigFile) -> str:
    return f"wired:{file.path.as_uri()}"


def _read(path: Path) -> str | None:
    try:
        data = path.read_bytes()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise InvalidInputError(f"it cannot be read ({error.strerror})") from error
    if b"\0" in data:
        raise InvalidInputError("it is not UTF-8, as JSON has to be; save it as UTF-8")
    # Not `decode`: the BOM, line endings and stray bytes must all be written back unchanged.
    return data.decode(errors="surrogateescape")
