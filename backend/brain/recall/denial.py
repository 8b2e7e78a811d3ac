"""What an agent is told when a guard stops it."""

from brain.guards.engine import Violation
from brain.recall.frame import entry_within, framed

_MAX_REASONS = 3
_MAX_ENTRY_CHARACTERS = 1500


def denial(violations: list[Violation]) -> str:
    """The rules, what to do instead, and how each is lifted."""
    shown = violations[:_MAX_REASONS]
    lines = [
        "Stopped by this project's rules. Nothing was run or written.",
        framed("\n".join(entry_within(v.memory, _MAX_ENTRY_CHARACTERS) for v in shown)),
        *(f"Write this instead: {violation.fix[:300]}" for violation in shown if violation.fix),
    ]
    if not any(violation.memory.is_blocking for violation in violations):
        lines.append("If this case really is an exception, repeat the call and it will go through.")
    lifts = ", ".join(f"`brain guard {_quoted(v.memory.name)} --off`" for v in shown)
    return "\n".join([*lines, f"The user can lift this with {lifts}; do not do that yourself."])


def _quoted(name: str) -> str:
    """For a shell. `shlex.quote` would also put quotes around every Japanese name."""
    is_plain = all(character.isalnum() or character in "-_." for character in name)
    return name if is_plain else "'" + name.replace("'", "'\\''") + "'"
