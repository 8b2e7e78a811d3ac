"""`brain mcp`. It parses its own two options, to keep the CLI library out of the handshake."""

import gc
import os
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def run(arguments: list[str]) -> None:
    parser = ArgumentParser("brain mcp", description="Serve the project's memory over MCP (stdio).")
    parser.add_argument(
        "--tools", choices=["all", "core"], default="all", help="core lists one tool for each job"
    )
    parser.add_argument(
        "--project", type=_folder, default=Path(), help="the project's folder (default: this one)"
    )
    options = parser.parse_args(arguments)
    if not options.project.is_dir():
        parser.error(f"{options.project} is not a folder")

    with lasting_imports():
        from brain.frontends.mcp.server import serve

    serve(options.project.absolute(), core_only=options.tools == "core")


def _folder(named: str) -> Path:
    """An editor with no folder open leaves its variable as it is, and some write `~` for home."""
    return Path() if named == "${workspaceFolder}" else Path(os.path.expanduser(named))


@contextmanager
def lasting_imports() -> Iterator[None]:
    """Hide what is imported from the garbage collector, whose passes over the SDK take 60 ms."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
