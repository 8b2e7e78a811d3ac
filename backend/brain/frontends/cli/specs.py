"""`brain task specs`, and the spec updates that `brain task run` begins with."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated

import typer

from brain.errors import BrainError
from brain.frontends import task_views
from brain.frontends.cli.shared import AsJson, print_json, say, warn
from brain.frontends.views import Json
from brain.tasks.projects import Project, refuse_inside_task
from brain.tasks.queue import Queue
from brain.tasks.specs import Survey, review

_LISTED = 5


def specs(
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Queue nothing.")] = False,
    as_json: AsJson = False,
) -> None:
    """Show the documents that may be out of date, and queue their update."""
    with Queue() as queue:
        survey = review(queue, queue.projects.at(Path.cwd()), is_asked_for=True, is_dry_run=dry_run)
        if as_json:
            queued = survey.task and not dry_run and task_views.detail(survey.task, queue)
            print_json(_view(survey) | {"task": queued or None})
            return
    for pending in survey.pending:
        say(f"{pending.path}  mentions {_some(pending.names)}")
        if pending.waits_for:
            say(f"  waits for {pending.waits_for}", dim=True)
    for path in survey.due:
        say(f"{path}  unchecked for a week")
    if survey.untracked:
        warn(_untracked(survey))
    if survey.task and dry_run:
        say(f"Would queue an update of {', '.join(survey.task.documents)}.")
    elif survey.task:
        say(f"Queued {survey.task.short_id} for {', '.join(survey.task.documents)}.")
        say("`brain task run` starts it now.")
    else:
        say(survey.obstacle or "No document needs an update now.")


def queue_spec_updates(
    queue: Queue, projects: Iterable[Project], tell: Callable[[str], None]
) -> None:
    """Trouble with one project's documents must not keep any task from running."""
    refuse_inside_task()
    for project in (project for project in projects if project.is_allowed):
        try:
            survey = review(queue, project)
        except (BrainError, OSError) as error:
            warn(f"No spec update for {project.name}: {error}")
        else:
            if survey.untracked:
                tell(f"{project.name}: {_untracked(survey)}")


def _view(survey: Survey) -> Json:
    pending = [
        {
            "path": one.path,
            "mentions": one.names,
            "changes": sorted({change.path for change in one.mentions}),
            "waitsFor": one.waits_for,
        }
        for one in survey.pending
    ]
    return {
        "pending": pending,
        "due": survey.due,
        "untracked": survey.untracked,
        "documents": list(survey.task.documents) if survey.task else [],
        "obstacle": survey.obstacle,
    }


def _untracked(survey: Survey) -> str:
    return f"Documents that are not committed cannot be kept up to date: {_some(survey.untracked)}"


def _some(items: list[str]) -> str:
    more = f" and {len(items) - _LISTED} more" if len(items) > _LISTED else ""
    return ", ".join(items[:_LISTED]) + more
