"""What `brain --help` lists: the commands by purpose, the everyday ones first."""

from typing import Any

from typer.core import TyperGroup

_SECTIONS = {
    "Set up": ("init", "import", "doctor", "config", "uninstall"),
    "Find": ("search", "list", "show", "history", "context", "stats", "activity"),
    "Save and review": ("add", "edit", "review", "approve", "forget", "restore", "pin", "harmless"),
    "Learn": ("learn", "consolidate"),
    "Enforce and keep fresh": ("rules", "guard", "check", "anchor", "confirm"),
    "Share": ("sync", "export", "move"),
    "Work unattended": ("task", "schedule"),
    "Started by agents and editors": ("mcp", "lsp", "hook"),
}


class Overview(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for title, names in _SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(name.ljust(width), self._summary(name)) for name in names])

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        if args[0] == "help":  # As in `git help commit`.
            args = [*args[1:], "--help"]
        return super().resolve_command(ctx, args)

    def _summary(self, name: str) -> str:
        """The first sentence, whole."""
        return self.commands[name].get_short_help_str(limit=200)
