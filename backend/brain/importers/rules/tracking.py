"""Which rule files a store follows. The memories say most of it, and per-user records the rest."""

import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from brain.agents.rule_files import include_targets, stays_in_project
from brain.importers.batch import is_unedited
from brain.importers.rules.finding import (
    Source,
    home_of,
    is_rule_file,
    project_rule_files,
    sources_for,
)
from brain.importers.rules.pairing import FOLLOWS, Stamp
from brain.memory.model import Memory
from brain.memory.origins import is_private, section_origin, source_of
from brain.store.overlay import Overlay
from brain.workspace import Workspace

_SEEN = "rule_files_seen"  # The path of each origin that has been found on this machine.
_LEFT_OUT = "rule_files_left_out"  # The names of those that the user's imports did not cover.


class Tracked(NamedTuple):
    """`others` were never imported, and `watched` has every path that matters.

    `gone` and `never_seen` have the origins of missing files. The memories of the latter stay.
    """

    followed: list[Source]
    others: list[Source]
    gone: set[str]
    never_seen: set[str]
    watched: set[str]


def stored_sections(workspace: Workspace) -> list[Memory]:
    """This project's memories from rule files, as their own files have them."""
    here = workspace.filters._replace(archived=True)
    memories = map(_as_section, Overlay(workspace.catalog).stored())
    return [m for m in memories if source_of(m) and not m.personal and here.accepts(m)]


def track(workspace: Workspace, stored: list[Memory]) -> Tracked:
    """Follow what was imported, what that includes, and what is new in its folder of rules."""
    if not stored:
        return Tracked([], [], set(), set(), set())
    root, seen = workspace.folder, recorded(workspace, _SEEN, {})
    known = {source_of(memory) for memory in stored}
    # A store may be somebody else's, so what it names has to lie in the project.
    shared = {source_of(memory) for memory in stored if not is_private(memory)}
    named = [root / name for name in sorted(shared) if stays_in_project(root / name, root)]
    named += [Path(seen[origin]) for origin in sorted(known - shared) if origin in seen]
    paths = [*project_rule_files(workspace), *filter(is_rule_file, filter(os.path.isfile, named))]
    sources = sources_for(workspace, paths)

    imported = {s.path for s in sources if s.origin in known or s.origin in seen}
    homes = {home_of(path) for path in (*named, *imported)} - {None}
    left_out = recorded(workspace, _LEFT_OUT, [])
    imported |= {s.path for s in sources if home_of(s.path) in homes and s.name not in left_out}
    followed_paths = [path for path in paths if path.resolve() in imported]
    imported |= {source.path for source in sources_for(workspace, followed_paths)}
    followed = [source for source in sources if source.path in imported]
    _note_seen(workspace, followed)

    # The first release kept the memories of a deleted file, and users may rely on that.
    may_go = {source_of(m) for m in stored if Stamp.on(m).fate == FOLLOWS and not is_private(m)}
    may_go |= {name for name in shared if os.path.isfile(root / name)} | seen.keys()
    missing = known - {source.origin for source in sources}
    watched = {*named, *paths, *(source.path for source in sources)}
    watched |= {target for source in followed for target in include_targets(source.path)}
    folders = {folder for home in homes if home for folder, _, _ in os.walk(home)}
    others = [source for source in sources if source.path not in imported]
    return Tracked(
        followed,
        others,
        missing & may_go,
        (missing & shared) - may_go,
        folders | set(map(str, watched)),
    )


def note_import(workspace: Workspace, sources: list[Source]) -> None:
    """Remember which files the user has chosen, and which of their neighbours they have not."""
    _note_seen(workspace, sources)
    seen, known = recorded(workspace, _SEEN, {}), set(map(source_of, stored_sections(workspace)))
    present = sources_for(workspace, project_rule_files(workspace))
    left_out = [s.name for s in present if s.origin not in seen and s.origin not in known]
    workspace.records.set(_LEFT_OUT, json.dumps(left_out))


def recorded(workspace: Workspace, key: str, default: Any) -> Any:
    value = workspace.records.get(key)
    return json.loads(value) if value else default


def _note_seen(workspace: Workspace, sources: Iterable[Source]) -> None:
    seen = recorded(workspace, _SEEN, {})
    if new := {source.origin: str(source.path) for source in sources if source.origin not in seen}:
        workspace.records.set(_SEEN, json.dumps(seen | new))


def _as_section(memory: Memory) -> Memory:
    """A rule file that was imported as a plain note, before its format was known, is a section."""
    origin = memory.imported_from
    if source_of(memory) or "@" in origin or not is_rule_file(Path(origin)):
        return memory
    if not is_unedited(memory):
        return memory
    return memory._replace(
        imported_from=section_origin(origin, memory.name),
        imported_digest=str(Stamp.of(memory)._replace(fate="")),
    )
