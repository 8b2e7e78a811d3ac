"""Bringing memories in."""

from pathlib import Path
from typing import Annotated

import typer

from brain.frontends.cli.shared import (
    AsJson,
    open_brain,
    print_json,
    progress_bar,
    say,
    wait_for_model,
    warn,
)
from brain.importers.batch import ImportReport
from brain.importers.sources import import_path

commands = typer.Typer()


@commands.command("import")
def import_command(
    path: Annotated[Path, typer.Argument(help="Notes, or another tool's store.")],
    as_json: AsJson = False,
) -> None:
    """Copy notes into the store. Importing again updates them."""
    with open_brain() as brain:
        with progress_bar("Importing") as progress:
            report = import_path(brain, path, progress)
        wait_for_model(brain)
        brain.index.sync()
    if as_json:
        names = {key: [m.name for m in getattr(report, key)] for key in _LISTS}
        problems = [str(problem) for problem in report.problems]
        print_json(names | {"unchanged": report.unchanged, "problems": problems})
    else:
        print_report(report)
    if any(problem.blocking for problem in report.problems):
        raise typer.Exit(1)


_LISTS = ("created", "updated", "redacted")


def print_report(report: ImportReport) -> None:
    say(f"{len(report.created)} new, {len(report.updated)} updated, {report.unchanged} unchanged")
    for memory in report.created:
        if memory.replaces:
            warn(f"{memory.replaces} changed on both sides; the import waits as {memory.name}.")
    if report.redacted:
        warn(f"Secrets were redacted in: {', '.join(memory.name for memory in report.redacted)}")
    for problem in report.problems:
        warn(f"{'Not imported: ' if problem.blocking else ''}{problem}")
