"""Commands for guards and anchors."""

from contextlib import closing
from pathlib import Path
from typing import Annotated, Any

import typer

from brain.anchors import attach
from brain.anchors.freshness import AnchorState, Freshness
from brain.errors import InvalidInputError, NotFoundError
from brain.frontends.cli.shared import (
    AsJson,
    Name,
    open_brain,
    print_index,
    print_json,
    report,
    say,
    warn_of_problems,
)
from brain.guards.checking import check_changes, check_files, is_within
from brain.guards.engine import Violation
from brain.learn import saving
from brain.memory.anchor import split_anchor
from brain.memory.guard import guard_as_mapping, read_guard
from brain.memory.model import Memory
from brain.service import Brain
from brain.state.activity import Usage

commands = typer.Typer()

_SHOWN = 10


@commands.command()
def guard(
    name: Name,
    command: Annotated[str | None, typer.Option(help="A forbidden command (regex).")] = None,
    code: Annotated[str | None, typer.Option(help="Forbidden code (regex).")] = None,
    files: Annotated[list[str] | None, typer.Option(help="Where --code applies (glob).")] = None,
    replacement: Annotated[str | None, typer.Option(help="What to write for --code.")] = None,
    path: Annotated[list[str] | None, typer.Option(help="A protected path (glob).")] = None,
    level: Annotated[str | None, typer.Option(help="remind or block.")] = None,
    off: Annotated[bool, typer.Option("--off", help="Remove the guard; keep the memory.")] = False,
) -> None:
    """Show, set or remove the guard that enforces a memory."""
    given: dict[str, Any] = {"command": command, "code": code, "files": files, "path": path}
    given |= {"replacement": replacement, "level": level}
    given = {key: value for key, value in given.items() if value is not None}
    with open_brain() as brain:
        current = brain.get(name).guard
        kept = guard_as_mapping(current) if current else {}
        if given.keys() & {"command", "code", "path"} - kept.keys():
            kept = {"level": kept.get("level")}  # A guard of another sort takes its place.
        if off:
            report(brain.update(name, guard=None), "Lifted the guard of")
        elif given:
            if not (kept | given).keys() & {"command", "code", "path"}:
                raise InvalidInputError(
                    f"{name!r} has no guard yet; give it one with --command, --code or --path"
                )
            saved = brain.update(name, guard=read_guard(kept | given))
            report(saved, "Guarded")
            describe_guard(saved.memory)
        else:
            say("\n".join(f"{key}: {value}" for key, value in kept.items()) or "No guard.")


@commands.command()
def anchor(
    name: Name,
    anchors: Annotated[
        list[str] | None, typer.Argument(help="Paths, globs or path#Symbol.")
    ] = None,
) -> None:
    """Replace a memory's anchors. With none given, remove them."""
    with open_brain() as brain:
        spelled = from_here(brain, anchors or [])
        report(saving.update(brain, name, anchors=spelled, fingerprints=()), "Anchored")


@commands.command()
def confirm(name: Name) -> None:
    """Say that a memory still holds for its code as that is now."""
    with open_brain() as brain:
        report(attach.confirm(brain, name), "Confirmed")


@commands.command()
def check(
    paths: Annotated[list[Path] | None, typer.Argument(help="Default: the whole project.")] = None,
    staged: Annotated[bool, typer.Option("--staged", help="Only staged, added lines.")] = False,
    since: Annotated[
        str | None, typer.Option(metavar="REF", help="Only lines added since.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Report code that breaks a guard, and memories whose code has moved on."""
    if staged and since is not None:
        raise typer.BadParameter("--staged and --since exclude each other.")
    with open_brain() as brain:
        warn_of_problems(brain.problems())
        within = [_inside(brain, path) for path in paths or ()]
        if staged or since is not None:
            violations = check_changes(brain.workspace, since, within)
        else:
            violations = check_files(brain.workspace, within)
        with closing(Freshness(brain.workspace)) as freshness:
            anchors = [
                (memory.name, state)
                for memory in brain.catalog.having("anchor")
                for state in freshness.states(memory)
                if any(is_within(split_anchor(a)[0], within) for a in (state.anchor, state.current))
            ]
    if as_json:
        states = [{"name": name, **state._asdict()} for name, state in anchors]
        print_json({"violations": list(map(_violation_json, violations)), "anchors": states})
    else:
        _print_check(violations, anchors)
    if any(violation.memory.is_blocking for violation in violations):
        raise typer.Exit(1)


@commands.command()
def stats(as_json: AsJson = False) -> None:
    """Show the mistakes prevented, what is recalled, and what never is."""
    with open_brain() as brain:
        memories, usage = brain.memories(), brain.workspace.activity.usage()
    used = [(memory, usage.get(memory.name, Usage())) for memory in memories]
    never = [memory for memory, use in used if not (use.recalled or use.opened or use.prevented)]
    prevented = sum(use.prevented for use in usage.values())
    if as_json:
        rows = [{"name": memory.name, **use._asdict()} for memory, use in used if use.last_used]
        totals = {"memories": len(memories), "prevented": prevented}
        print_json(totals | {"used": rows, "never_recalled": [memory.name for memory in never]})
        return
    for title, field in (
        (f"Mistakes prevented: {prevented}", "prevented"),
        ("Recalled", "recalled"),
    ):
        say(title, bold=True)
        counts = sorted(((getattr(use, field), m.name) for m, use in used), reverse=True)
        for count, name in counts[:_SHOWN]:
            if count:
                say(f"{count:6}  {name}")
    say(f"Never recalled: {len(never)} of {len(memories)}", bold=True)
    print_index(never[-_SHOWN:])


def describe_guard(memory: Memory) -> None:
    if guard := memory.guard:
        when = "always stopped" if memory.is_blocking else "stopped once in a conversation"
        if guard.path:
            deed = f"changing {', '.join(guard.path)}"
        else:
            deed = f"running {guard.command}" if guard.command else f"writing {guard.code}"
        say(f"An agent is {when} before {deed}", dim=True)


def from_here(brain: Brain, anchors: list[str]) -> tuple[str, ...]:
    """Anchors as typed in a shell: a path that exists from this folder is taken from here."""
    spelled = []
    for typed in anchors:
        path, target = split_anchor(typed)
        relative = brain.workspace.relative(Path(path).absolute()) if Path(path).exists() else None
        spelled.append(relative + f"#{target}" * bool(target) if relative else typed)
    return tuple(spelled)


def _inside(brain: Brain, path: Path) -> str:
    if not path.exists():
        raise NotFoundError(f"{path} does not exist")
    if (relative := brain.workspace.relative(path.absolute())) is None:
        raise InvalidInputError(f"{path} is outside the project")
    return relative


def _violation_json(violation: Violation) -> dict[str, Any]:
    memory, level = violation.memory, "block" if violation.memory.is_blocking else "remind"
    place = {"name": memory.name, "path": violation.path, "line": violation.line}
    return place | {"level": level, "description": memory.headline}


def _print_check(violations: list[Violation], anchors: list[tuple[str, AnchorState]]) -> None:
    for found in map(_violation_json, violations):
        colour = "red" if found["level"] == "block" else "yellow"
        say("{path}:{line}: {level}: {description} [{name}]".format(**found), fg=colour)
    drifted = [(name, state) for name, state in anchors if state.state != "fresh"]
    for name, state in drifted:
        where = f" to {state.current}" if state.state == "moved" else ""
        say(f"{state.anchor}: {state.state}{where} [{name}]")
    if any(state.state != "gone" for _, state in drifted):
        say("`brain confirm NAME` accepts the code as it is now.", dim=True)
    if any(state.state == "gone" for _, state in drifted):
        say("Where the code is gone: `brain anchor NAME PATH`, or `brain forget NAME`.", dim=True)
    if not drifted and not violations:
        say("No violation, and no stale memory.")
