"""Setting a project up."""

from typing import Annotated

import typer

from brain.frontends.cli.shared import open_brain, say

commands = typer.Typer()


@commands.command()
def init(yes: Annotated[bool, typer.Option("--yes", "-y", help="Ask nothing.")] = False) -> None:
    """Create this project's store."""
    with open_brain() as brain:
        existed = brain.store.exists
        brain.initialize()
        say(f"{'Found' if existed else 'Created'} {brain.store.root}")
