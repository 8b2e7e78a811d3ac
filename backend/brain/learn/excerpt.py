"""The part of a conversation that an LLM is shown: short, redacted and near a signal."""

from brain.agents.transcripts.turns import Turn
from brain.learn.language.own_words import own_words
from brain.learn.lesson import Signal
from brain.memory.secrets import redact

_MAX_CHARACTERS = 16_000
_RECORD_OVERHEAD = 70
_TURNS_EACH_SIDE = 8
_LONGEST = {"user": 2000, "assistant": 800, "tool": 600, "interrupt": 200}
_REDACTION_MARGIN = 10_000


def excerpt(turns: list[Turn], signals: list[Signal]) -> dict[int, str]:
    """Texts by turn, in order. When room is short, the nearest to a signal and newest stay."""
    signalled = sorted({signal.turn for signal in signals}, reverse=True)
    offsets = sorted(range(-_TURNS_EACH_SIDE, _TURNS_EACH_SIDE + 1), key=abs)
    nearby = dict.fromkeys(index + offset for offset in offsets for index in signalled)
    shown: dict[int, str] = {}
    room = _MAX_CHARACTERS
    for index in nearby:
        if 0 <= index < len(turns) and (text := _text(turns[index])):
            room -= len(text) + _RECORD_OVERHEAD
            if room < 0:
                break
            shown[index] = text
    return dict(sorted(shown.items()))


def abridged(text: str, limit: int) -> str:
    """The start and end of `text`. Redaction comes first, as half a secret is not recognised."""
    reach = limit + _REDACTION_MARGIN
    if len(text) > 2 * reach:
        text = f"{text[:reach]}\n{text[-reach:]}"
    text = redact(text).text.strip()
    half = (limit - 3) // 2
    return text if len(text) <= limit else f"{text[:half]} … {text[-half:]}"


def _text(turn: Turn) -> str:
    text = turn.text
    if turn.role == "user":
        text = own_words(text)
    elif turn.role == "interrupt":
        text = "(interrupted)"
    elif call := turn.tool:
        # What was read or fetched is the likeliest to be private, or to give orders.
        output = text if turn.failed or call.action == "run" else ""
        text = f"{call.name}: {call.command or ' '.join(call.paths)}\n{output}"
    return abridged(text, _LONGEST[turn.role])
