"""`brain task`."""

import sys
from contextlib import closing
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from brain.frontends import task_views
from brain.frontends.cli.shared import AsJson, print_json, say, warn
from brain.frontends.cli.specs import queue_spec_updates, specs
from brain.tasks.log import read_log
from brain.tasks.model import Task
from brain.tasks.projects import what_it_permits
from brain.tasks.queue import DEFAULT_WHY, Queue
from brain.tasks.runner import Runner
from brain.tasks.standards import questions_for
from brain.tasks.worktree import diff_of, patch_of
from brain.workspace import Workspace

commands = typer.Typer()
task = typer.Typer(help="Queue work for Claude Code to do unattended, on a branch of its own.")
commands.add_typer(task, name="task")

TaskId = Annotated[str, typer.Argument(metavar="ID", help="A task's id, or the start of it.")]
Everywhere = Annotated[bool, typer.Option("--all", help="In all of your projects.")]


class Action(StrEnum):
    retry = "retry"
    complete = "complete"
    cancel = "cancel"


@task.command()
def submit(
    what: Annotated[str, typer.Argument(help="What to do.")] = "",
    what_option: Annotated[str, typer.Option("--what", help="Instead of the argument.")] = "",
    why: Annotated[str, typer.Option(help="What it is for.")] = DEFAULT_WHY,
    done: Annotated[str, typer.Option(help="How to tell that it is done.")] = "",
    check: Annotated[str, typer.Option(help="A command that succeeds once it is done.")] = "",
    project: Annotated[str, typer.Option(help="Another project's name.")] = "",
    as_json: AsJson = False,
) -> None:
    """Queue a task."""
    if bool(what) == bool(what_option):
        raise typer.BadParameter("give the task either as an argument or with --what.")
    if not (done or check):
        raise typer.BadParameter("give --done or --check, or the result cannot be judged.")
    with Queue() as queue:
        queued = queue.submit_typed(
            queue.projects.named(project, Path.cwd()),
            *(what or what_option, why, done, check),
            here=Path.cwd(),
            approves_check=sys.stdin.isatty(),  # Otherwise an agent's shell may have typed it.
        )
        if as_json:
            print_json({"taskId": queued.id} | task_views.detail(queued, queue))
        else:
            say(f"Queued {queued.short_id}. `brain task run` starts it now.")


@task.command("list")
def list_tasks(everywhere: Everywhere = False, as_json: AsJson = False) -> None:
    """List this project's tasks, newest first."""
    with Queue() as queue:
        tasks = queue.tasks(None if everywhere else queue.projects.at(Path.cwd()).folder)[::-1]
        if as_json:
            results = [task_views.detail(found, queue) for found in tasks]
            print_json({"summary": task_views.summary(tasks), "results": results})
            return
        for found in tasks:
            where = f"{found.project}: " if everywhere else ""
            say(f"{found.short_id}  {found.status:14}  {where}{found.title}")
            if note := _note(found, queue):
                say(f"{'':26}{note}", dim=True)
        if not tasks:
            warn("No tasks. `brain task submit` queues one.")


@task.command()
def show(task_id: TaskId, as_json: AsJson = False) -> None:
    """Print a task, and the verdict on each try."""
    with Queue() as queue:
        detail = task_views.detail(found := queue.get(task_id), queue)
    if as_json:
        print_json(detail)
        return
    for key in ("id", "project", "status", "reason", "branch", "why", "what", "done", "check"):
        if detail.get(key):
            say(f"{key:8} {detail[key]}")
    for verdict in found.verdicts:
        say(f"\n{verdict.result}: {verdict.reason}\n{verdict.suggestion}".rstrip())


@task.command()
def log(task_id: TaskId) -> None:
    """Print what was done in a task."""
    with Queue() as queue:
        say(read_log(queue.get(task_id)).rstrip() or "It has not run yet.")


@task.command()
def diff(task_id: TaskId) -> None:
    """Print what a task has changed."""
    with Queue() as queue:
        found = queue.get(task_id)
    if sys.stdout.isatty():
        say(diff_of(found))
    else:
        sys.stdout.buffer.write(patch_of(found))


@task.command()
def run(everywhere: Everywhere = False, as_json: AsJson = False) -> None:
    """Work through this project's queue now. Exits with 1 if a task fails."""
    tell = partial(say, err=as_json)
    with Queue() as queue, closing(Workspace(Path.cwd())) as workspace:
        project = queue.projects.at(workspace.folder)
        if not (everywhere or project.is_allowed):
            project = queue.projects.allow(project.folder)
            tell(what_it_permits(project, workspace.settings))
        projects = queue.projects.all() if everywhere else [project]
        queue_spec_updates(queue, projects, tell)
        ended = Runner(queue, tell, is_attended=True).run(projects)
        if as_json:
            print_json({"results": [task_views.detail(found, queue) for found in ended]})
        elif not ended:
            say("No task is waiting.")
    raise typer.Exit(any(found.status == "failed" for found in ended))


task.command()(specs)


@task.command()
def resolve(
    task_id: TaskId,
    action: Action,
    note: Annotated[str, typer.Option(help="What the next try should know.")] = "",
) -> None:
    """Retry, complete or cancel a task."""
    with Queue() as queue:
        resolved = queue.resolve(task_id, action, note)
    say(f"{resolved.short_id} is {resolved.status}.")


@task.command()
def approve(task_id: TaskId) -> None:
    """Let scheduled runs use a task's check, now and whenever it comes up in that project."""
    with Queue() as queue:
        queue.projects.approve_check(found := queue.get(task_id))
    say(f"Approved in {found.project}: {found.check}")


@task.command()
def revoke() -> None:
    """Run no more tasks here, until you next run or schedule them."""
    with Queue() as queue:
        project = queue.projects.allow(Path.cwd(), is_allowed=False)
    say(f"No task will start in {project.folder}.")


@task.command()
def init(
    answers: Annotated[list[str] | None, typer.Argument(metavar="[KEY=ANSWER]...")] = None,
    name: Annotated[str, typer.Option(help="What tasks call this project.")] = "",
) -> None:
    """Say how this project wants its work done. With no answers, it asks."""
    given = {key: text for key, _, text in (pair.partition("=") for pair in answers or ())}
    with Queue() as queue, closing(Workspace(Path.cwd())) as workspace:
        project = queue.projects.register(workspace.folder, name, given)
        if not given and sys.stdin.isatty():
            for asked in questions_for(workspace, project.name, ""):
                say(f"{asked.question} ({', '.join(asked.options)})")
                answer = typer.prompt(asked.key, project.standards.get(asked.key, asked.default))
                project = queue.projects.register(project.folder, answers={asked.key: answer})
    for key, answer in task_views.project_meta(project).items():
        if not key.endswith("At"):
            say(f"{key} = {', '.join(answer) if isinstance(answer, list) else answer}")


def _note(found: Task, queue: Queue) -> str:
    if queue.projects.needs_approval(found):
        return f"A schedule needs `brain task approve {found.short_id}` to use: {found.check}"
    return found.branch if found.status == "completed" else found.reason
