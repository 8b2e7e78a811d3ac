"""Saving what an importer has read, so that importing again updates and never duplicates."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from brain.errors import BrainError
from brain.memory.model import Memory, Problem
from brain.service import Brain, Draft
from brain.store.cataloguer import Progress


@dataclass
class ImportReport:
    created: list[Memory] = field(default_factory=list)
    updated: list[Memory] = field(default_factory=list)
    unchanged: int = 0
    redacted: list[Memory] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


def save_imported(
    brain: Brain, items: Iterable[Draft | Problem], label: str, progress: Progress | None = None
) -> ImportReport:
    """Save drafts that carry `imported_from` and `imported_digest`, in one commit.

    A memory whose source has not changed is left alone, so the user's edits to it survive, and
    one that the user forgot stays forgotten.
    """
    report = ImportReport()
    drafts: list[Draft] = []
    with brain.writing():
        for item in items:
            if isinstance(item, Problem):
                report.problems.append(item)
            elif draft := _placed(brain, item):
                drafts.append(draft)
            else:
                report.unchanged += 1
        results = brain.save_all(drafts, f"import: {label}", progress)
    for draft, result in zip(drafts, results, strict=True):
        if isinstance(result, BrainError):
            source = draft.memory.imported_from
            report.problems.append(Problem(str(result), blocking=True, path=source))
            continue
        (report.updated if draft.memory.path else report.created).append(result.memory)
        if result.redacted:
            report.redacted.append(result.memory)
    return report


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]


def origin_of(brain: Brain, path: Path) -> str:
    """What identifies `path` on the next import, without putting this machine's paths in git."""
    if path.is_relative_to(brain.workspace.folder):
        return path.relative_to(brain.workspace.folder).as_posix()
    return f"{path.name}@{digest(str(path))[:6]}"


def _placed(brain: Brain, draft: Draft) -> Draft | None:
    """The draft, aimed at the memory that it replaces if there is one. None to skip it."""
    memory = draft.memory
    earlier = next(iter(brain.catalog.looking_up("origin", memory.imported_from)), None)
    if earlier is None:
        # The same note, from a folder that has moved.
        namesake = brain.catalog.named(memory.name)
        return None if namesake and namesake.imported_digest == memory.imported_digest else draft
    if earlier.imported_digest == memory.imported_digest or earlier.status == "archived":
        return None
    return draft._replace(memory=memory._replace(path=earlier.path))
