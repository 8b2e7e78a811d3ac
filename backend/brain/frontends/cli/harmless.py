"""The command that keeps a value from being redacted."""

from typing import Annotated

import typer

from brain.api.harmless import declare_harmless
from brain.frontends.cli.shared import Name, open_brain, report

commands = typer.Typer()


@commands.command()
def harmless(
    name: Name,
    values: Annotated[list[str], typer.Argument(help="The values, exactly as written.")],
    put_back: Annotated[
        bool,
        typer.Option("--put-back", help="Also write them over the [REDACTED] marks, in order."),
    ] = False,
) -> None:
    """Declare that values in a memory are not secrets, so that they are kept and committed."""
    with open_brain() as brain:
        report(declare_harmless(brain, name, values, put_back=put_back), "Updated")
