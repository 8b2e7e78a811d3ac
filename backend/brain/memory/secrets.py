"""Finding credentials in text and replacing them."""

from typing import NamedTuple

from brain.memory.secret_rules import Secret, candidates, looks_random

REDACTED = "[REDACTED]"

_MAX_PASSES = 5


class Redaction(NamedTuple):
    text: str
    labels: tuple[str, ...]


def redact(text: str, *, context: str = "") -> Redaction:
    """`text` without its secrets, nor any repetition of those or of the ones in `context`."""
    labels: tuple[str, ...] = ()
    # Taking one secret out can bring another's name and value together.
    for _ in range(_MAX_PASSES):
        text, found = _redact_once(text, context)
        if not found:
            break
        labels, context = labels + found, ""
    return Redaction(text, tuple(dict.fromkeys(labels)))


def _redact_once(text: str, context: str) -> Redaction:
    secrets = find_secrets(text)
    known = {text[s.start : s.end]: s.label for s in secrets[:50]}
    known |= {context[s.start : s.end]: s.label for s in find_secrets(context)[:50]}
    labels = [secret.label for secret in secrets]
    starts = [0, *(secret.end for secret in secrets)]
    ends = [*(secret.start for secret in secrets), len(text)]
    text = REDACTED.join(text[start:end] for start, end in zip(starts, ends, strict=True))
    for value, label in known.items():
        # A password such as "postgres" is also an ordinary word, which must stay.
        if len(value) >= 8 and looks_random(value) and value in text:
            text = text.replace(value, REDACTED)
            labels.append(label)
    return Redaction(text, tuple(labels))


def find_secrets(text: str) -> list[Secret]:
    """The secrets in `text`, in order and without overlaps."""
    merged: list[Secret] = []
    for secret in sorted(candidates(text), key=lambda found: (found.start, -found.end)):
        if merged and secret.start < merged[-1].end:
            merged[-1] = merged[-1]._replace(end=max(merged[-1].end, secret.end))
        else:
            merged.append(secret)
    return merged
