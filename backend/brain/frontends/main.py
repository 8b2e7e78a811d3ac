"""The `brain` command."""

import gc
import sys

from brain.frontends.utf8 import restart_in_utf8_mode


def main() -> None:
    restart_in_utf8_mode()
    # What programs start is dispatched first, so that it never pays for loading the CLI.
    match sys.argv[1:2]:
        case ["hook"]:
            gc.disable()  # Before the imports, which would set off a collection.
            from brain.frontends import hook

            hook.run()
        case ["mcp"]:
            from brain.frontends.mcp import command

            command.run(sys.argv[2:])
        case ["worker"]:
            from brain.frontends.worker import drain

            drain()
        case _:
            from brain.frontends.cli.app import run

            run()
