"""`brain check`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from brain.api.anchoring import anchor_states
from brain.api.core import AnchorState, Brain
from brain.errors import InvalidInputError, NotFoundError
from brain.frontends.cli.shared import (
    AsJson,
    open_brain,
    print_json,
    say,
    warn_of_problems,
)
from brain.guards.checking import check_changes, check_files, is_within
from brain.guards.engine import Violation
from brain.memory.anchor import split_anchor

commands = typer.Typer()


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
        anchors = [
            (memory.name, state)
            for memory, states in anchor_states(brain.workspace)
            for state in states
            if any(is_within(split_anchor(a)[0], within) for a in (state.anchor, state.current))
        ]
    if as_json:
        states = [_anchor_json(name, state) for name, state in anchors]
        print_json({"violations": list(map(_violation_json, violations)), "anchors": states})
    else:
        _print_check(violations, anchors)
    if any(violation.level == "block" for violation in violations):
        raise typer.Exit(1)


def _inside(brain: Brain, path: Path) -> str:
    if not path.exists():
        raise NotFoundError(f"{path} does not exist")
    if (relative := brain.workspace.relative(path.absolute())) is None:
        raise InvalidInputError(f"{path} is outside the project")
    return relative


def _anchor_json(name: str, state: AnchorState) -> dict[str, Any]:
    """Programs know four states, so missing code that a person has confirmed is still `gone`."""
    confirmed = {"state": "gone", "confirmed": True} if state.state == "absent" else {}
    return {"name": name, **state._asdict(), **confirmed}


def _violation_json(violation: Violation) -> dict[str, Any]:
    memory, level = violation.memory, violation.level
    place = {"name": memory.name, "path": violation.path, "line": violation.line}
    return place | {
        "level": level,
        "description": violation.rule.guard.get("rule") or memory.headline,
    }


def _print_check(violations: list[Violation], anchors: list[tuple[str, AnchorState]]) -> None:
    for found in map(_violation_json, violations):
        colour = "red" if found["level"] == "block" else "yellow"
        say("{path}:{line}: {level}: {description} [{name}]".format(**found), fg=colour)
    drifted = [(name, state) for name, state in anchors if state.state not in ("fresh", "absent")]
    for name, state in drifted:
        where = f" to {state.current}" if state.state == "moved" else ""
        say(f"{state.anchor}: {state.state}{where} [{name}]")
    if any(state.state != "gone" for _, state in drifted):
        say("`brain confirm NAME` accepts the code as it is now.", dim=True)
    if any(state.state == "gone" for _, state in drifted):
        choices = "`brain anchor NAME PATH`, `brain anchor NAME --remove ANCHOR`"
        say(f"Where the code is gone: {choices} or `brain forget NAME`.", dim=True)
    if not drifted and not violations:
        say("No violation, and no stale memory.")
