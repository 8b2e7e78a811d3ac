"""A conversation, the same for every host."""

from typing import Literal, NamedTuple

from brain.agents.tools import ToolCall


class Turn(NamedTuple):
    """`text` is what the user typed, what the assistant said, or what a tool call put out.

    `unconfirmed` marks a call that is not known to have either worked or failed: it was denied,
    rejected or still running, or its host records no results. `id` is the host's, for a message.
    """

    role: Literal["user", "assistant", "tool", "interrupt"]
    text: str = ""
    at: str = ""
    tool: ToolCall | None = None
    failed: bool = False
    unconfirmed: bool = False
    id: str = ""
