"""`mcp-brain` and `wasurenagusa-mcp`: our server, as their users configured it."""

import os
from argparse import ArgumentParser
from pathlib import Path

from brain.frontends.mcp.command import lasting_imports
from brain.frontends.utf8 import restart_in_utf8_mode

# The newest first.
_MCP_BRAIN_DEFAULTS = ("~/pj/my/mcp-brain-storage", "~/.mcp-brain")


def mcp_brain() -> None:
    restart_in_utf8_mode()
    parser = ArgumentParser("mcp-brain", description="Serve an MCP Brain store in place (stdio).")
    parser.add_argument("directory", nargs="?", default="", help="unless MCP_BRAIN_DIR is set")
    argument = parser.parse_known_args()[0].directory
    existing = (path for path in _MCP_BRAIN_DEFAULTS if Path(path).expanduser().is_dir())
    os.environ["MCP_BRAIN_DIR"] = (
        os.environ.get("MCP_BRAIN_DIR", "").strip()
        or argument.strip()
        or next(existing, _MCP_BRAIN_DEFAULTS[0])
    )

    with lasting_imports():
        from brain.frontends.mcp.server import serve
        from brain.importers.first_use import import_early_notes

    serve(Path.cwd(), move_in=import_early_notes)


def wasurenagusa_mcp() -> None:
    restart_in_utf8_mode()
    description = "Serve the project's memory, with its wasurenagusa store imported (stdio)."
    ArgumentParser("wasurenagusa-mcp", description=description).parse_known_args()

    with lasting_imports():
        from brain.frontends.mcp.server import serve

    serve(Path.cwd(), name="wasurenagusa-mcp")
