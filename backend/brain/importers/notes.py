"""A folder of Markdown notes, such as an Obsidian vault."""

from collections.abc import Iterator
from pathlib import Path

from brain.errors import InvalidInputError
from brain.importers.batch import digest
from brain.importers.rules.finding import is_note
from brain.memory.markdown import parse
from brain.memory.model import Problem
from brain.memory.names import name_fault, slugify
from brain.service import Draft
from brain.store.notes import name_of, read_text
from brain.store.scan import scan


def read_notes(source: Path, origin: str) -> Iterator[Draft | Problem]:
    """Each note under `source` (or `source` itself), with its own header kept."""
    if not source.is_dir():
        yield from read_note_file(source, source.parent, origin)
    for path in sorted(Path(path) for path, _ in scan(source)):
        relative = path.relative_to(source)
        if "node_modules" not in relative.parts and is_note(path):
            yield from read_note_file(path, source, f"{origin}/{relative.as_posix()}")


def read_note_file(path: Path, folder: Path, origin: str) -> Iterator[Draft | Problem]:
    try:
        text = read_text(path)
    except InvalidInputError as error:
        yield Problem(str(error), blocking=True, path=str(path))
        return
    # The file's own name is kept where it can be, so that [[links]] to it still resolve.
    name = name_of(path, folder)
    memory, problems = parse(text, slugify(name) if name_fault(name) else name)
    yield from (problem._replace(path=str(path)) for problem in problems)
    if text.strip() and not any(problem.blocking for problem in problems):
        yield Draft(memory._replace(imported_from=origin, imported_digest=digest(text)), text)
