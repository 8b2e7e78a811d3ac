"""A whole `.wasurenagusa` folder: its entries, its owner profile and its principles."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from brain.errors import InvalidInputError
from brain.importers.batch import ImportReport, digest, save_imported
from brain.importers.wasurenagusa.database import DATABASE_NAME, read_database
from brain.importers.wasurenagusa.entries import Entry
from brain.importers.wasurenagusa.markdown import category_files, is_category_file, read_entries
from brain.memory.model import GLOBAL, Memory, Problem
from brain.memory.secrets import redact
from brain.recall.briefing import rules_overflow
from brain.recall.owner_answers import changed_answers
from brain.recall.owner_profile import save_profile
from brain.recall.principles import checksum, condensable_rules
from brain.recall.snapshot import Snapshot
from brain.service import Brain, Draft
from brain.state.principles import Principle
from brain.state.wasurenagusa import FOLDER_NAME, global_folder
from brain.store.cataloguer import Progress
from brain.store.layout import PROFILE_NAME
from brain.store.notes import read_text
from brain.text import one_line
from brain.workspace import Workspace

_SOURCE = "wasurenagusa"


def is_store(folder: Path) -> bool:
    """By its name or, since `MEMORY_DIR` may give it another, by what it holds."""
    files = category_files(folder)
    has_other_notes = set(folder.glob("*.md")) - {*files, folder / PROFILE_NAME}
    return (
        (folder.name == FOLDER_NAME and folder.is_dir())
        or ((folder / DATABASE_NAME).is_file() and not has_other_notes)
        or any(map(is_category_file, files))
    )


def stores_below(folder: Path) -> list[Path]:
    """The store of the project in `folder`, and of each project directly inside it."""
    found = [folder / FOLDER_NAME, *sorted(folder.glob(f"*/{FOLDER_NAME}"))]
    return [store for store in found if store.is_dir() and store.resolve().is_relative_to(folder)]


def import_store(
    brain: Brain, folder: Path, progress: Progress | None = None, *, unasked: bool = False
) -> ImportReport:
    """Import `folder`. What nobody asked for only adds, and in a team's store awaits review."""
    if folder == global_folder().parent and not category_files(folder):
        folder = global_folder()
    is_personal = folder == global_folder()
    problems: list[Problem] = []
    memories = [m._replace(personal=is_personal) for m in _read_memories(folder, problems)]
    with brain.writing():
        if unasked:
            memories = list(_additions(brain, memories))
        report = save_imported(brain, [*problems, *map(Draft, memories)], _SOURCE, progress)
        if not is_personal:
            _note_other_projects(brain.workspace, memories)
            report.problems += _import_profile(brain, folder)
            _import_principles(brain, folder)
    return report


def _read_memories(folder: Path, problems: list[Problem]) -> Iterator[Memory]:
    for entry in _read_entries(folder, problems):
        try:
            memory = entry.as_memory()
        except InvalidInputError:  # A category of a version that we have not seen.
            tags = (*entry.tags, entry.category)
            memory = entry._replace(category="knowledge", tags=tags).as_memory()
        said = (memory.description, memory.content, memory.kind, memory.tags, memory.weight)
        yield memory._replace(
            imported_from=f"{_SOURCE}:{memory.name}", imported_digest=digest(repr(said))
        )


def _read_entries(folder: Path, problems: list[Problem]) -> list[Entry]:
    """Each entry once. The database is newer than the Markdown, but may lack some of it."""
    entries: dict[str, Entry] = {}
    for path, category in category_files(folder).items():
        try:
            for entry in read_entries(path, category):
                # Replacing a log entry copied every other one into that day's file.
                if entries.get(entry.id, entry).content != entry.content:
                    entry = entry._replace(id=f"{entry.id}-{digest(entry.content)[:4]}")
                entries.setdefault(entry.id, entry)
        except InvalidInputError as error:
            problems.append(Problem(str(error), blocking=True, path=str(path)))
    try:
        rows = read_database(folder / DATABASE_NAME) if (folder / DATABASE_NAME).exists() else []
    except InvalidInputError as error:
        problems.append(Problem(str(error), blocking=True, path=str(folder / DATABASE_NAME)))
        rows = []
    for row in rows:
        # The reader that filled the database cut a body short at its first `---`.
        whole = entries.get(row.id, row).content
        is_cut = whole.startswith(row.content) and whole[len(row.content) :].lstrip()[:3] == "---"
        entries[row.id] = row._replace(content=whole) if is_cut else row
    return list(entries.values())


def _additions(brain: Brain, memories: list[Memory]) -> Iterator[Memory]:
    known, is_team = set(brain.catalog.values("origin", _SOURCE)), brain.store.is_team
    for memory in memories:
        if memory.imported_from in known:
            continue
        if memory.personal or not is_team:
            yield memory
        elif memory.status == "active":  # A team's archive is in its git, so the rest stay behind.
            yield memory._replace(status="inbox")


def _note_other_projects(workspace: Workspace, memories: list[Memory]) -> None:
    """Where no entry names this project, its folder was renamed, and all of them are its own."""
    projects = {memory.project for memory in memories} - {GLOBAL}
    if projects > {workspace.project_name}:
        workspace.note_other_projects()


def _import_profile(brain: Brain, folder: Path) -> list[Problem]:
    """Take the owner's answers over, unless they have given others here."""
    source, target = folder / PROFILE_NAME, brain.store.profile
    theirs, ours = changed_answers(folder), changed_answers(target.parent)
    if not source.is_file() or (target.exists() and set(theirs) <= set(ours)):
        return []
    if ours:
        return [Problem(f"it is left out, as {target} holds other answers", path=str(source))]
    try:
        save_profile(brain, redact(read_text(source)).text.encode(), "import")
    except InvalidInputError as error:
        return [Problem(str(error), blocking=True, path=str(source))]
    return []


def _import_principles(brain: Brain, folder: Path) -> None:
    """Keep principles that an LLM has already written, where the rules need some."""
    workspace = brain.workspace
    rules, _ = condensable_rules(Snapshot(workspace))
    if not rules_overflow(workspace, rules) or any(p.text for p in workspace.principles.load()):
        return
    checksums = {rule.name: checksum(rule) for rule in rules}
    # They are derived from the rules, so nothing is lost with a file that cannot be used.
    with suppress(InvalidInputError, ValueError, LookupError, TypeError, RecursionError):
        written = json.loads(read_text(folder / "consolidated-dont.json"))["principles"]
        workspace.principles.save(
            [
                Principle(
                    _safe_line(item["theme"]),
                    _safe_line(item["rule"]),
                    {name: checksums[name] for name in item["sourceIds"]},
                )
                for item in written
                if item["sourceIds"] and checksums.keys() >= set(item["sourceIds"])
            ]
        )


def _safe_line(text: object) -> str:
    return one_line(redact(str(text)).text)
