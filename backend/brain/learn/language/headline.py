"""A user's sentence as a teammate should read it a month later: the same rule, said calmly."""

import re
from collections.abc import Callable, Sequence

from brain.learn.language import english_wording, japanese_wording
from brain.learn.language.reading import TOOLS
from brain.learn.language.sentences import is_japanese
from brain.text import capitalized, one_line

MAX_HEADLINE = 300

Rewrites = Sequence[tuple[str, str | Callable[[re.Match[str]], str]]]

_MAX_READ = 2000
# Code, quotations, addresses and paths are never reworded.
_VERBATIM = (
    r"`[^`]+`|\"[^\"]+\"|“[^”]+”|「[^」]+」|(?<![\w'])'[^']+'(?!\w)|\[[A-Z]+\]"
    r"|(?a:(?<![\w@./\\-])[\w@.-]*(?:[/\\_=]|://)[\w@./\\=:-]*\w)|[\ue000-\uf8ff]"
)
_FIRST_PLACEHOLDER = 0xE000  # Unicode's private use area.
_ORDINARY_WORDS = r"(?:make (?:sure|it|an?|the|all|every)|just|find|merge|rebase|fetch|tabs|spaces)"
_NAME = (
    rf"(?!{_ORDINARY_WORDS}\b){TOOLS}\b|(?:main|master|[a-z]+ctl|[b-df-hj-np-tv-xz]+)\b"
    r"|[a-z]+(?:[A-Z\d(]|[.:]\w)|(?!(?:re|pre|co|auto|double|force|hard)-)[a-z]+-\w"
)


def headline(sentence: str) -> str:
    """Without swearing, shouting and what leads up to the rule. Empty if it held nothing else."""
    text = calmed(sentence)
    if not (is_japanese(text) or re.match(_NAME, text)):
        text = capitalized(text)
    return _bounded(text)


def calmed(sentence: str) -> str:
    """The words of the headline, with no capital added and nothing cut off."""
    wording = japanese_wording if is_japanese(sentence) else english_wording
    return rewritten(one_line(sentence[:_MAX_READ]), wording.CALMING)


def rewritten(text: str, rewrites: Rewrites) -> str:
    """Apply each pattern in turn, in any case, to all but the verbatim parts."""
    kept: dict[int, str] = {}

    def hide(found: re.Match[str]) -> str:
        placeholder = _FIRST_PLACEHOLDER + len(kept)
        kept[placeholder] = found[0]
        return chr(placeholder)

    text = re.sub(_VERBATIM, hide, text)
    for pattern, replacement in rewrites:
        text = one_line(re.sub(pattern, replacement, text, flags=re.IGNORECASE))
    return text.translate(kept)


def _bounded(text: str) -> str:
    """Cut between words and outside code: half a secret or half a command would mislead."""
    if len(text) <= MAX_HEADLINE:
        return text
    kept = re.sub(r"[!-~]+$", "", text[: MAX_HEADLINE - 1])
    if kept.count("`") % 2:
        kept = kept.rpartition("`")[0]
    return f"{kept.rstrip(' ,;:、')}…"
