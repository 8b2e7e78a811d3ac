"""`brain doctor`."""

import typer

from brain.api.setting_up import check_set_up
from brain.frontends.cli.shared import AsJson, open_brain, print_json, say
from brain.tasks.schedule.status import check_schedule

commands = typer.Typer()

_MARKS = {"ok": ("✓", "green"), "warning": ("!", "yellow"), "failed": ("✗", "red")}


@commands.command()
def doctor(as_json: AsJson = False) -> None:
    """Check the set-up, and say how to fix each problem."""
    with open_brain() as brain:
        findings = [*check_set_up(brain), *check_schedule()]
    if as_json:
        print_json({"checks": [finding._asdict() for finding in findings]})
    else:
        for level, topic, detail, remedy in findings:
            mark, colour = _MARKS[level]
            say(f"{mark} {topic:8}", fg=colour, nl=False)
            say(f" {detail}")
            if remedy:
                say(f"{'':11}{remedy}", dim=True)
    if any(finding.level == "failed" for finding in findings):
        raise typer.Exit(1)
