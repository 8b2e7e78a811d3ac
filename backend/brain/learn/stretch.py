"""A stretch of conversation: what is new, after a little of what came before."""

import json
import re
from typing import NamedTuple

from brain.agents.tools import ToolCall
from brain.agents.transcripts.turns import Turn
from brain.memory.secrets import redact

_CONTEXT_MESSAGES, _CONTEXT_TURNS, _CONTEXT_CHARACTERS = 6, 40, 600
_SAVING_TOOL = re.compile(r"(?i)(brain.{1,2}|^mcp:)(create|update|memory_save)$")


class Stretch(NamedTuple):
    host: str
    turns: list[Turn]
    first_new: int

    def context_for_next(self) -> list[Turn]:
        """The last turns, and the last messages however long ago they came, cut short."""
        messages = [index for index, turn in enumerate(self.turns) if turn.role == "user"]
        kept = {*messages[-_CONTEXT_MESSAGES:], *range(len(self.turns))[-_CONTEXT_TURNS:]}
        turns = (self.turns[index] for index in sorted(kept))
        return [redacted(turn._replace(text=_cut(turn.text))) for turn in turns]

    def command_before(self, index: int) -> str:
        """What the agent last ran in answer to the previous message."""
        for turn in reversed(self.turns[:index]):
            if turn.role == "user":
                break
            if turn.tool and turn.tool.command:
                return turn.tool.command
        return ""

    def agent_saved_after(self, index: int) -> bool:
        """Whether the agent answered this message by saving a memory itself."""
        for turn in self.turns[index + 1 :]:
            if turn.role == "user":
                break
            if turn.tool and not turn.failed:
                name, command = turn.tool.name, turn.tool.command
                if _SAVING_TOOL.search(name) or re.search(r"\bbrain add\b", command):
                    return True
        return False


def redacted(turn: Turn) -> Turn:
    """The turn without secrets or the text of edits, fit to be kept."""
    tool = turn.tool and turn.tool._replace(command=redact(turn.tool.command).text, edits=())
    return turn._replace(text=redact(turn.text).text, tool=tool)


def dump_turns(turns: list[Turn]) -> str:
    return json.dumps(turns)


def load_turns(text: str) -> list[Turn]:
    return [
        Turn(role, said, at, tool and ToolCall(tool[0], tool[1], tool[2], tuple(tool[3])), *outcome)
        for role, said, at, tool, *outcome in json.loads(text)
    ]


def _cut(text: str) -> str:
    # Cutting could split a secret so that it is no longer recognised.
    return redact(text).text[:_CONTEXT_CHARACTERS] if len(text) > _CONTEXT_CHARACTERS else text
