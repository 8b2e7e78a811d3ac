"""Importing a predecessor's store automatically, once.

Hooks ask whether there is anything to do, so the importers are loaded only when there is.
"""

from pathlib import Path
from typing import TYPE_CHECKING

from brain.errors import StoreError
from brain.memory.model import Problem
from brain.state.log import log_failure
from brain.state.records import Records
from brain.state.wasurenagusa import global_folder, memory_folder
from brain.store.layout import Layout
from brain.workspace import Workspace

if TYPE_CHECKING:
    from brain.importers.batch import ImportReport
    from brain.service import Brain

_SIGNS_OF_A_STORE = (
    *("config.md", "dont.md", "decisions.md", "snippets.md", "logs"),
    *("memory.db", "owner-profile.md"),
)


def waiting_folders(workspace: Workspace) -> list[Path]:
    """The wasurenagusa stores that have not been imported yet."""
    folders = [
        folder
        for folder in (memory_folder(_root(workspace)), global_folder())
        if folder and any((folder / name).exists() for name in _SIGNS_OF_A_STORE)
    ]
    for folder in folders:
        if not _target(workspace, folder).exists:  # A deleted store needs the import again.
            Records(workspace.state).set(_mark(workspace, folder), None)
    return [folder for folder in folders if not _is_done(workspace, folder)]


def import_waiting(brain: "Brain") -> "dict[Path, ImportReport]":
    reports = {folder: import_once(brain, folder) for folder in waiting_folders(brain.workspace)}
    return {folder: report for folder, report in reports.items() if report}


def import_once(brain: "Brain", folder: Path) -> "ImportReport | None":
    """Import a wasurenagusa store. None if another process got there first."""
    from brain.importers.wasurenagusa.store import import_store

    workspace = brain.workspace
    with brain.writing(brain.personal if folder == global_folder() else brain.store):
        if _is_done(workspace, folder):
            return None
        report = import_store(brain, folder, unasked=True)
        _finish(workspace, folder, report.problems)
    return report


def import_early_notes(brain: "Brain") -> None:
    """Copy the notes of MCP Brain's first layouts to `knowledge/` in their own store."""
    from brain.importers.batch import save_imported
    from brain.importers.mcp_brain import read_early_notes

    root = brain.store.root
    if _is_done(brain.workspace, root) or not (items := list(read_early_notes(root, "."))):
        return
    with brain.writing():
        # One that has a namesake was moved by its owner, and this is what was left behind.
        wanted = [
            item
            for item in items
            if isinstance(item, Problem)
            or not any(brain.catalog.is_taken(item.memory.name, archived=a) for a in (False, True))
        ]
        report = save_imported(brain, wanted, "early layout")
        _finish(brain.workspace, root, report.problems)


def _finish(workspace: Workspace, folder: Path, problems: list[Problem]) -> None:
    for problem in problems:
        log_failure("importing", StoreError(str(problem)))
    Records(workspace.state).set(_mark(workspace, folder), "yes")


def _is_done(workspace: Workspace, folder: Path) -> bool:
    return bool(Records(workspace.state).get(_mark(workspace, folder)))


def _mark(workspace: Workspace, folder: Path) -> str:
    return f"imported {folder} into {_target(workspace, folder).local}"


def _target(workspace: Workspace, folder: Path) -> Layout:
    return workspace.personal_layout if folder == global_folder() else workspace.layout


def _root(workspace: Workspace) -> Path:
    checkout = workspace.location.checkout
    return checkout.top if checkout else workspace.folder
