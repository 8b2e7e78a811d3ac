"""`brain mcp`. It parses its own two options, to keep the CLI library out of the handshake."""

from argparse import ArgumentParser
from pathlib import Path


def run(arguments: list[str]) -> None:
    parser = ArgumentParser("brain mcp", description="Serve the project's memory over MCP (stdio).")
    parser.add_argument(
        "--tools", choices=["all", "core"], default="all", help="core lists one tool for each job"
    )
    parser.add_argument(
        "--project", type=Path, default=Path(), help="the project's folder (default: this one)"
    )
    options = parser.parse_args(arguments)
    if not options.project.is_dir():
        parser.error(f"{options.project} is not a folder")

    from brain.frontends.mcp.server import serve

    serve(options.project.absolute(), core_only=options.tools == "core")
