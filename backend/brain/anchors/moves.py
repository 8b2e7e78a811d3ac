"""Looking for code that is no longer where its anchor says. When in doubt, it has not moved."""

import json
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import takewhile
from posixpath import basename
from typing import NamedTuple

from brain.anchors.languages import Family, family_of
from brain.anchors.repository import Repository
from brain.anchors.snippets import find_snippet, is_snippet
from brain.anchors.sources import content_mark, read_source, signature, status_of
from brain.anchors.symbols import Outline, symbols_in
from brain.database import Database
from brain.memory.anchor import split_anchor
from brain.memory.globs import glob_matches, is_glob

_DISTINCTIVE_SNIPPET = 24


class _Candidate(NamedTuple):
    path: str
    name: str
    kind: str
    is_trivial: bool


class MoveFinder:
    """Goes through the repository once, however many anchors it is asked about."""

    def __init__(self, repository: Repository, cache: Database) -> None:
        self._repository = repository
        self._folder = repository.folder
        self._cache = cache
        self._symbols: dict[Family, dict[str, list[_Candidate]]] = {}
        self._texts: dict[str, dict[str, str]] = {}

    def find(self, anchor: str, baseline: str) -> str | None:
        """The anchor as it would be spelled now."""
        path, target = split_anchor(anchor)
        if not target:
            return self._glob(path) if is_glob(path) else self._path(path, baseline)
        renamed = None if status_of(self._folder, path) else self._repository.renames.get(path)
        if renamed and _holds(renamed, read_source(self._folder, renamed) or "", target):
            return f"{renamed}#{target}"
        family = family_of(path)
        if family and not is_snippet(target):
            places = self._symbol(family, target, baseline)
        else:
            places = self._snippet(path, target)
        if len(places) != 1 or self._stood_side_by_side((path, target), places[0]):
            return None
        return "#".join(places[0])

    def _path(self, path: str, mark: str) -> str | None:
        same_size = self._by_size.get(mark.partition("-")[0], []) if mark else []
        copies = [other for other in same_size if content_mark(self._folder, other) == mark]
        if len(copies) > 1:
            copies = [other for other in copies if basename(other) == basename(path)] or copies
        if len(copies) > 1:
            return None
        if renamed := self._repository.renames.get(path):
            # To git, any empty file is any other one renamed.
            status = status_of(self._folder, renamed)
            return renamed if status and status.st_size else None
        if copies and not self._stood_side_by_side((path, ""), (copies[0], "")):
            return copies[0]
        return self._folder_now(path)

    def _folder_now(self, folder: str) -> str | None:
        """Where most of the files that left a folder went, if they kept their names."""
        homes = Counter(
            new.removesuffix(old[len(folder) :]) if new.endswith(old[len(folder) :]) else ""
            for old, new in self._repository.renames.items()
            if old.startswith(f"{folder}/")
        )
        return next((home for home, n in homes.items() if home and n > homes.total() / 2), None)

    def _glob(self, glob: str) -> str | None:
        fixed = "/".join(takewhile(lambda part: not is_glob(part), glob.split("/")))
        if not fixed or not (home := self._folder_now(fixed)):
            return None
        moved = home + glob[len(fixed) :]
        return moved if any(glob_matches(moved, path) for path in self._repository.files) else None

    def _symbol(self, family: Family, name: str, mark: str) -> list[tuple[str, str]]:
        if family not in self._symbols:
            self._symbols[family] = {}
            for fingerprint, candidate in self._outlines(family):
                self._symbols[family].setdefault(fingerprint, []).append(candidate)
        equal = [
            found
            for found in self._symbols[family].get(mark, [])
            if not found.is_trivial or (found.kind == "constant" and found.name == name)
        ]
        namesakes = [found for found in equal if found.name == name]
        return [(found.path, found.name) for found in namesakes or equal]

    def _snippet(self, path: str, target: str) -> list[tuple[str, str]]:
        if len(target) < _DISTINCTIVE_SNIPPET:
            return []
        ending = basename(path).rpartition(".")[2]
        if ending not in self._texts:
            alike = (p for p in self._repository.files if basename(p).rpartition(".")[2] == ending)
            self._texts[ending] = {p: read_source(self._folder, p) or "" for p in alike}
        return [
            (p, target) for p, text in self._texts[ending].items() if find_snippet(target, text)
        ]

    def _outlines(self, family: Family) -> Iterator[tuple[str, _Candidate]]:
        """Every symbol in a family's files. Only those that changed since last time are parsed."""
        for path in self._repository.files:
            if family_of(path) != family or path.endswith(".min.js"):
                continue
            now = signature(self._folder, path)
            sql = "SELECT symbols FROM outlines WHERE path = ? AND signature = ?"
            if (rows := self._cache.value(sql, path, now)) is None:
                symbols = symbols_in(path, read_source(self._folder, path) or "") or []
                rows = json.dumps(
                    [*{(s.fingerprint, s.name, s.kind, s.is_trivial) for s in symbols}]
                )
                self._cache.execute("REPLACE INTO outlines VALUES (?, ?, ?)", path, now, rows)
            yield from ((row[0], _Candidate(path, *row[1:])) for row in json.loads(rows))

    def _stood_side_by_side(self, old: tuple[str, str], new: tuple[str, str]) -> bool:
        """Whether `new` is a twin that was there all along, by the last commit that had `old`."""
        for revision in self._repository.recent_revisions(old[0]):
            if _holds(old[0], self._repository.text_at(revision, old[0]), old[1]):
                return _holds(new[0], self._repository.text_at(revision, new[0]), new[1])
        return False

    @cached_property
    def _by_size(self) -> dict[str, list[str]]:
        paths: dict[str, list[str]] = {}
        for path in self._repository.files:
            if status := status_of(self._folder, path):
                paths.setdefault(str(status.st_size), []).append(path)
        return paths


def _holds(path: str, text: str, target: str) -> bool:
    if not target:
        return bool(text)
    if (family := family_of(path)) and not is_snippet(target):
        return Outline(path, text, family).find(target) is not None
    return find_snippet(target, text) is not None
