"""What a task's programs print, made fit to keep, to show and to send."""

from brain.memory.secrets import redact
from brain.text import well_formed, without_colours

# Half a secret is not recognised, so this much is read beyond the place of a cut.
MARGIN = 4000


def cleaned(output: str) -> str:
    return redact(well_formed(without_colours(output))).text


def cleaned_start(output: str, limit: int) -> str:
    return cleaned(output[: limit + MARGIN])[:limit]


def cleaned_end(output: str, limit: int) -> str:
    return cleaned(output[-(limit + MARGIN) :])[-limit:]
