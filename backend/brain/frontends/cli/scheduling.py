"""`brain schedule`."""

import time
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from brain.api.setting_up import is_in_git, user_settings
from brain.errors import InvalidInputError
from brain.frontends.cli.shared import AsJson, Yes, print_json, say, warn
from brain.tasks.projects import refuse_inside_task, what_it_permits
from brain.tasks.queue import Queue
from brain.tasks.schedule import timers
from brain.tasks.schedule.cycle import run_cycle, sole_cycle
from brain.tasks.schedule.ping import PING_SECONDS
from brain.tasks.schedule.status import status_of, warnings
from brain.tasks.schedule.timing import describe, why_not_start, why_not_work

commands = typer.Typer()
schedule = typer.Typer(help="Run tasks, spec updates and upkeep while you are away.")
commands.add_typer(schedule, name="schedule")


class Scheduler(StrEnum):
    systemd = "systemd"
    cron = "cron"
    launchd = "launchd"
    windows = "windows"


Which = Annotated[Scheduler | None, typer.Option(help="Default: the one that this system has.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Print it, and change nothing.")]


@schedule.command()
def install(scheduler: Which = None, dry_run: DryRun = False, yes: Yes = False) -> None:
    """Install your timer, and let it run tasks in this project."""
    refuse_inside_task()
    with user_settings(Path.cwd(), may_create=not dry_run) as settings:
        timer = timers.TIMERS[scheduler] if scheduler else timers.usual_timer(settings)
        if dry_run:
            for place, text in timer.units(timers.cycle_job()).items():
                say(f"# {place}", bold=True)
                say(text.replace("\r\n", "\n"))
            return
        if not is_in_git(Path.cwd()):
            raise InvalidInputError(f"tasks need git, and {Path.cwd()} is not in a git repository")
        timers.install(timer, settings)
        say(f"Installed a {timer.name} timer. It works {describe(settings)}. {timer.note}".strip())
        with Queue() as queue:
            say(what_it_permits(queue.projects.allow(Path.cwd()), settings))
            for warning in warnings(settings, queue):
                warn(warning)


@schedule.command()
def uninstall(scheduler: Which = None, dry_run: DryRun = False, yes: Yes = False) -> None:
    """Remove your timer, for all projects. Their tasks are kept."""
    with user_settings(may_create=not dry_run) as settings:
        timer = timers.TIMERS[scheduler] if scheduler else timers.usual_timer(settings)
        if timer.is_active() if dry_run else timers.uninstall(timer, settings):
            say(f"{'Would remove' if dry_run else 'Removed'} the {timer.name} timer.")
        else:
            say(f"No {timer.name} timer is installed.")


@schedule.command()
def status(as_json: AsJson = False) -> None:
    """Say what is installed, how the last cycle went, and whether one is due."""
    with user_settings(Path.cwd()) as settings, Queue() as queue:
        found = status_of(settings, queue)
    last = found.last_cycle
    if as_json:
        installed = {"installed": bool(found.scheduler and not found.fault)}
        print_json(installed | found._asdict() | {"last_cycle": last and last.model_dump()})
        return
    waiting = found.waiting_because
    rows = {
        "Timer": found.scheduler or "not installed; run `brain schedule install`",
        "Works": found.when,
        "Projects": f"\n{'':12}".join(found.projects) or "none",
        "Pending": found.pending,
        "Last cycle": found.last_words,
        "Now": f"not due: {waiting}" if waiting else "a cycle is due",
    }
    for label, text in rows.items():
        say(f"{label:11} {text}")
    if found.fault:
        warn(f"Nothing will run: {found.fault}. Run `brain schedule install`.")
    for warning in (*(last.failures if last else ()), *found.warnings):
        warn(warning)


@schedule.command()
def run(
    now: Annotated[
        bool, typer.Option("--now", help="Run at any hour, even if you are not idle.")
    ] = False,
) -> None:
    """Run a cycle if one is due. This is what the timer starts."""
    with sole_cycle(), user_settings() as settings, Queue() as queue:
        if not now and (reason := why_not_start(settings, queue, time.time())):
            say(f"Waiting: {reason}.")
            return
        cycle = run_cycle(
            queue,
            settings,
            say,
            may_start=lambda: now or not why_not_work(settings, time.time()),
            ping_seconds=PING_SECONDS if settings.text("schedule_ping") == "on" else 0,
        )
    say(f"Cycle ended: {cycle.result}.")
    for failure in cycle.failures:
        warn(failure)
    raise typer.Exit(bool(cycle.failures))


def leave_schedule(folder: Path) -> None:
    """For `brain uninstall`: no more tasks here, and no timer once it has no project left."""
    with user_settings() as settings, Queue() as queue:
        if not (project := queue.projects.at(folder)).is_allowed:
            return
        queue.projects.allow(project.folder, is_allowed=False)
        say("No more tasks will start in this project.")
        if not (timer := timers.installed_timer(settings)):
            return
        if any(other.is_allowed for other in queue.projects.all()):
            say("The schedule stays for your other projects; `brain schedule uninstall` ends it.")
        elif timers.uninstall(timer, settings):
            say(f"Removed the {timer.name} timer.")
