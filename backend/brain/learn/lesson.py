"""What a conversation can yield."""

from typing import Literal, NamedTuple

from brain.memory.model import Guard, Kind
from brain.memory.restating import MARKS

# A sure lesson is saved, a likely one is suggested, and a plausible one counts if it is said again.
Certainty = Literal["sure", "likely", "plausible"]


class Lesson(NamedTuple):
    """Something worth keeping. `quote` is the evidence: for a rule, the user's own words.

    `avoid` and `prefer` hold what a rule names as wrong and as right ("npm", "pnpm"), if it does.
    `turn` is the index of its turn, and `last_command` what the agent ran before that.
    `guard` is one that was made from the corrected step. A `personal` one is for all projects.
    """

    description: str
    content: str
    kind: Kind
    quote: str
    tags: tuple[str, ...] = ()
    avoid: str = ""
    prefer: str = ""
    turn: int = 0
    last_command: str = ""
    guard: Guard | None = None
    personal: bool = False
    certainty: Certainty = "sure"


class Signal(NamedTuple):
    """A sign, found at the turn with this index, that there may be something to learn."""

    type: Literal["instruction", "setting", "decision", "frustration", "interrupt", "retry"]
    detail: str
    turn: int = 0


def marked_lines(wrong: str, why: str, right: str) -> str:
    """The body of a rule: a line for each part that is given."""
    parts = zip(MARKS, (wrong, why, right), strict=True)
    return "\n".join(f"{mark} {text}" for mark, text in parts if text)
