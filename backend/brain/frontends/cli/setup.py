"""Setting a project up, and taking that back."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from brain.agents.host import Host
from brain.api.setting_up import create_store
from brain.errors import InvalidInputError
from brain.frontends.cli.importing import offer_import
from brain.frontends.cli.llm_offer import offer_llm
from brain.frontends.cli.moving import offer_recovery, start_team
from brain.frontends.cli.rules import summarize_rules
from brain.frontends.cli.shared import Yes, open_brain, say, warn, warn_of_problems
from brain.wiring import (
    HOSTS,
    Change,
    detect_hosts,
    hosts_named,
    hosts_wired_for_user,
    unwire,
    unwire_user,
    wire,
    wire_user,
    wire_where_needed,
    wired_hosts,
)

commands = typer.Typer()

Team = Annotated[bool, typer.Option("--team", help="Keep the memories in the project's git.")]
Agents = Annotated[
    str | None,
    typer.Option(metavar="LIST", help=f"Any of {','.join(HOSTS)}. Default: those installed."),
]
ForUser = Annotated[
    bool, typer.Option("--user", help="In your own settings, for every project that has a store.")
]


@commands.command()
def init(
    team: Team = False, agents: Agents = None, yes: Yes = False, user: ForUser = False
) -> None:
    """Create this project's store, and connect your coding agents to it."""
    try:
        named = [] if agents is None else hosts_named(agents.split(","))
    except InvalidInputError as error:
        raise typer.BadParameter(f"{error}.", param_hint="--agents") from error
    if user:
        if team:
            raise typer.BadParameter(
                "--user makes no store; run each by itself.", param_hint="--team"
            )
        _init_user(named or [*detect_hosts(), *hosts_wired_for_user()])
        return
    with open_brain() as brain:
        existed = brain.store.exists
    if team:
        start_team()
    with open_brain() as brain:
        offer_recovery(brain, yes=yes)
        taken_over = create_store(brain)
        say(f"{'Found' if existed else 'Created'} {brain.store.root}")
        for folder, report in taken_over.items():
            say(f"Imported {len(report.created)} memories from {folder}")
            warn_of_problems(report.problems)
        hosts = named or [*detect_hosts(), *wired_hosts(brain.workspace), *hosts_wired_for_user()]
        changes, next_steps = (wire if named else wire_where_needed)(brain.workspace, hosts)
        _print_changes(changes, brain.workspace.folder)
        offer_import(brain, yes=yes)
        summarize_rules(brain)
        offer_llm(brain, may_ask=sys.stdin.isatty() and not yes)
    _print_next_steps(next_steps, "brain init", is_new=bool(changes) or not existed)
    _fail_if_skipped(changes)


def _init_user(hosts: list[Host]) -> None:
    changes, next_steps = wire_user(hosts)
    _print_changes(changes)
    if hosts:
        say("Brain works in every project that has a store. `brain init` makes one.")
    _print_next_steps(next_steps, "brain init --user", is_new=bool(changes))
    _fail_if_skipped(changes)


def _print_next_steps(next_steps: dict[str, str], command: str, *, is_new: bool) -> None:
    if not next_steps:
        say(f"\nNo coding agent was found. Name yours: {command} --agents {','.join(HOSTS)}")
    else:
        say("\nNext:" if is_new else "Already set up. If you have not yet:", bold=True)
    for title, step in next_steps.items():
        say(f"  {title}: {step}")


@commands.command()
def uninstall(yes: Yes = False, user: ForUser = False) -> None:
    """Disconnect the coding agents and the schedule from this project. The memories are kept."""
    if user:
        _uninstall_user()
        return
    from brain.frontends.cli.scheduling import leave_schedule  # Slow, and `init` needs none of it.

    with open_brain() as brain:
        changes = unwire(brain.workspace)
        _print_changes(changes, brain.workspace.folder)
        if remaining := ", ".join(host.title for host in hosts_wired_for_user()):
            say(f"Still connected in all your projects: {remaining}.")
            say("`brain uninstall --user` takes that back.")
        elif not changes:
            say("No agent is connected to this project.")
        leave_schedule(brain.workspace.folder)
        if brain.store.exists:
            say(f"Your memories are kept in {brain.store.root}")
    _fail_if_skipped(changes)


def _uninstall_user() -> None:
    changes = unwire_user()
    _print_changes(changes)
    if not changes:
        say("No agent is connected in your own settings.")
    say("Your memories are kept, and so are the files that `brain init` changed in projects.")
    say("A project may have relied on your own settings too: `brain doctor` there will say.")
    _fail_if_skipped(changes)


def _print_changes(changes: list[Change], project: Path | None = None) -> None:
    for action, path, note in changes:
        shown = path.relative_to(project) if project and path.is_relative_to(project) else path
        if action in ("skipped", "left"):
            warn(f"Left {shown} untouched: {note}")
        else:
            say(f"{action.capitalize()} {shown}" + (f" ({note})" if note else ""))


def _fail_if_skipped(changes: list[Change]) -> None:
    if any(change.action == "skipped" for change in changes):
        raise typer.Exit(1)
