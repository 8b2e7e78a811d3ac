"""Importing a path, whatever it holds."""

from pathlib import Path

from brain.errors import InvalidInputError, NotFoundError
from brain.importers.batch import ImportReport, origin_of, save_imported
from brain.importers.notes import read_notes
from brain.service import Brain
from brain.store.cataloguer import Progress
from brain.store.scan import NOTE_SUFFIXES


def import_path(brain: Brain, path: Path, progress: Progress | None = None) -> ImportReport:
    """Import `path`, which is left as it was."""
    path = path.expanduser().resolve()
    if not path.exists():
        raise NotFoundError(f"{path} does not exist")
    if path.is_relative_to(brain.store.root):
        raise InvalidInputError(f"{path} is already inside the store")
    if not path.is_dir() and path.suffix.lower() not in NOTE_SUFFIXES:
        raise InvalidInputError(f"{path} is not a folder or a Markdown file")
    items = list(read_notes(path, origin_of(brain, path)))
    if not items:
        raise NotFoundError(f"{path} holds no Markdown notes")
    return save_imported(brain, items, path.name, progress)
