"""Commands that set a memory's guard and anchors."""

from pathlib import Path
from typing import Annotated, Any

import typer

from brain.anchors import attach
from brain.errors import InvalidInputError
from brain.frontends.cli.shared import (
    Name,
    open_brain,
    report,
    say,
)
from brain.learn import saving
from brain.memory.anchor import split_anchor
from brain.memory.guard import guard_as_mapping, read_guard
from brain.memory.model import Memory
from brain.service import Brain

commands = typer.Typer()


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
    add: Annotated[bool, typer.Option("--add", help="Add these; keep the others.")] = False,
    remove: Annotated[
        bool, typer.Option("--remove", help="Remove these; keep the others.")
    ] = False,
) -> None:
    """Replace a memory's anchors. With none given, remove them."""
    if add and remove:
        raise typer.BadParameter("--add and --remove exclude each other.")
    if (add or remove) and not anchors:
        raise typer.BadParameter("name at least one anchor.")
    with open_brain() as brain:
        spelled = from_here(brain, anchors or [])
        if remove:
            report(attach.change_anchors(brain, name, remove=spelled), "Removed an anchor of")
        elif add:
            with brain.changing(name) as memory:
                saved = saving.update(brain, name, anchors=(*memory.anchors, *spelled))
            report(saved, "Anchored")
        else:
            report(saving.update(brain, name, anchors=spelled, fingerprints=()), "Anchored")


@commands.command()
def confirm(name: Name) -> None:
    """Say that a memory still holds for its code as that is now."""
    with open_brain() as brain:
        report(attach.confirm(brain, name), "Confirmed")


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
        if not relative:
            spelled.append(typed)
        else:
            spelled.append(f"{relative}#{target}" if target else relative)
    return tuple(spelled)
