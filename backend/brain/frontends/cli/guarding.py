"""Commands that set a memory's guard and anchors."""

from pathlib import Path
from typing import Annotated, Any

import typer

from brain.api import anchoring, attaching, changing
from brain.api.core import Brain
from brain.api.guarding import amended_guard
from brain.frontends.cli.shared import (
    Name,
    open_brain,
    report,
    say,
)
from brain.memory.anchor import split_anchor
from brain.memory.guard import guard_as_mapping, in_plain_words
from brain.memory.model import Memory

commands = typer.Typer()

_HOW = {
    "remind": "stopped once in a conversation",
    "ask": "made to ask you",
    "block": "always stopped",
}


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
        memory = brain.get(name)
        if off:
            report(changing.change(brain, name, by="person", guard=None), "Lifted the guard of")
        elif given:
            saved = changing.change(brain, name, by="person", guard=amended_guard(memory, given))
            report(saved, "Guarded")
            describe_guard(saved.memory)
        else:
            keys = guard_as_mapping(memory.guard) if memory.guard else {}
            say("\n".join(f"{key}: {value}" for key, value in keys.items()) or "No guard.")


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
            report(attaching.change_anchors(brain, name, remove=spelled), "Removed an anchor of")
        elif add:
            report(anchoring.add_anchors(brain, name, spelled), "Anchored")
        else:
            saved = changing.change(brain, name, by="person", anchors=spelled, fingerprints=())
            report(saved, "Anchored")


@commands.command()
def confirm(name: Name) -> None:
    """Say that a memory still holds for its code as that is now."""
    with open_brain() as brain:
        report(attaching.confirm(brain, name), "Confirmed")


def describe_guard(memory: Memory) -> None:
    for guard in memory.guards:
        say(f"An agent is {_HOW[guard.level]} before {in_plain_words(guard)}", dim=True)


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
