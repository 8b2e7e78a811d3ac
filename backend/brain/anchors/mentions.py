"""The code that a sentence names. A wrong anchor is worse than none."""

import re
import time

from brain.anchors.languages import family_of
from brain.anchors.repository import Repository
from brain.anchors.sources import read_source
from brain.anchors.symbols import Outline
from brain.memory.anchor import split_anchor
from brain.memory.globs import is_glob
from brain.memory.identifiers import mentioned_files, mentioned_identifiers
from brain.memory.model import Memory
from brain.workspace import Workspace

_MAX_ANCHORS, _MAX_CHARACTERS, _MAX_SECONDS = 3, 5000, 2.0


def anchors_named_in(workspace: Workspace, text: str) -> tuple[str, ...]:
    """The symbols and files that `text` names and that can only be one thing, symbols first."""
    text = text[:_MAX_CHARACTERS]
    note = Memory("", content=text)
    names = sorted(mentioned_files(note), key=text.find)
    # In `retry_policy.py` the identifier is only a part of the file's name.
    prose = re.sub("|".join(map(re.escape, names)), _unless_member, text) if names else text
    identifiers = sorted(mentioned_identifiers(Memory("", content=prose)), key=text.find)
    if not names and not identifiers:
        return ()
    repository = Repository(workspace)
    files = [path for name in names if (path := _only_file(repository, name))]
    symbols = _only_definitions(repository, identifiers) if identifiers else []
    covered = {split_anchor(symbol)[0] for symbol in symbols}
    anchors = dict.fromkeys(symbols + [path for path in files if path not in covered])
    return tuple(anchors)[:_MAX_ANCHORS]


def _unless_member(name: re.Match[str]) -> str:
    """`Cart.add_item` looks like a file's name too, and is kept."""
    return " " if family_of(name[0]) or re.search(r"\.[a-z]{1,4}$", name[0]) else name[0]


def _only_file(repository: Repository, name: str) -> str | None:
    name = name.removeprefix(f"{repository.folder.as_posix()}/")
    found = [path for path in repository.files if f"/{path}".endswith(f"/{name}")]
    if name not in found and len(found) != 1:
        return None
    path = name if name in found else found[0]
    # As an anchor, such a name would read as a glob, or as a symbol in another file.
    return None if is_glob(path) or split_anchor(path)[1] else path


def _only_definitions(repository: Repository, identifiers: list[str]) -> list[str]:
    deadline = time.monotonic() + _MAX_SECONDS
    places: dict[str, list[str]] = {identifier: [] for identifier in identifiers}
    for path in repository.files:
        if not (family := family_of(path)):
            continue
        if time.monotonic() > deadline:
            return []  # Without having seen every file, no definition is known to be the only one.
        text = read_source(repository.folder, path) or ""
        if any(len(found) < 2 and identifier in text for identifier, found in places.items()):
            for name in Outline(path, text, family).names():
                if (identifier := name.rpartition(".")[2]) in places:
                    places[identifier].append(f"{path}#{name}")
    return [found[0] for found in places.values() if len(found) == 1]
