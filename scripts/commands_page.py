"""Print docs/commands.md from the command tree and the settings, so that it cannot drift."""

import sys
from collections.abc import Iterator
from typing import Any

import typer

from brain.frontends.cli.app import command_tree
from brain.state.options import OPTIONS

_PAGE = """\
# Commands and settings

`make fmt` writes this page. `brain COMMAND --help` explains each option.

Commands work from any folder of the project. They exit with 0 on success, 1 on a refusal or a
failed check, and 2 on wrong usage. With `--json`, standard output holds only JSON.

| Command | What it does | Options |
|---|---|---|
{commands}

## Settings

`brain config set KEY VALUE` changes one for this project, or with `--global` for all. Those
marked * always apply to all projects. An environment variable overrides its setting.

| Setting | Meaning | Default | Variable |
|---|---|---|---|
{settings}

`BRAIN_HOME` moves [per-user files](privacy.md#what-is-kept-for-each-user), `MCP_BRAIN_DIR` names
[a store elsewhere](sharing.md#which-store-a-folder-uses), and `BRAIN_MODEL` chooses
[the embedding model](memories.md#searching).
"""


def command_rows(group: Any, prefix: str) -> Iterator[str]:
    for name, command in sorted(group.commands.items()):
        if hasattr(command, "commands"):
            yield from command_rows(command, f"{prefix} {name}")
        elif not command.hidden:
            options = [p.opts[0] for p in command.params if p.opts[0].startswith("-")]
            arguments = [_argument(p) for p in command.params if p.opts[0] not in options]
            usage = " ".join([prefix, name, *arguments])
            summary = " ".join(command.help.partition("\n\n")[0].split())
            yield _row(_code(usage), summary, " ".join(map(_code, options)))


def setting_rows() -> Iterator[str]:
    for key, option in OPTIONS.items():
        name = _code(key) + " *" * option.personal
        yield _row(name, option.meaning, _code(option.default), _code(option.variable))


def _argument(parameter: Any) -> str:
    name = parameter.name.upper() + "…" * (parameter.nargs == -1)
    return str(name if parameter.required else f"[{name}]")


def _code(text: str) -> str:
    return f"`{text}`" if text else ""


def _row(*cells: str) -> str:
    return f"| {' | '.join(cell.replace('|', '&#124;') for cell in cells)} |"


if __name__ == "__main__":
    commands = "\n".join(command_rows(typer.main.get_command(command_tree()), "brain"))
    page = _PAGE.format(commands=commands, settings="\n".join(setting_rows()))
    sys.stdout.buffer.write(page.encode())
