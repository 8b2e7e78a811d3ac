"""What the scorer sees of a sentence. After any change here, train the weights again."""

import re
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple
from zlib import crc32

from brain.learn.language.nudge import deserves_nudge, has_lasting_phrase
from brain.learn.language.reading import TOOLS

BUCKETS = 1 << 17
CUES = ("nudge phrase", "lasting phrase", "asks why a tool", "grammar's rule", "grammar's fact")

_MAX_CHARACTERS = 300
# Japanese has no spaces, so each of its characters counts as a word.
_WORD = r"[a-z]+|[0-9]+|[?`/_]|[^ -~]"
_TOOLS = {*TOOLS.strip("(?:)").split("|"), "pip", "uv", "bun", "python", "docker"}
_TOOLS -= {"make", "just", "find", "merge", "fetch", "moment", "black", "tabs", "spaces"}
_WHY = ("why are you", "why did you", "why do you", "why u", "なんで", "なぜ", "どうして")
_CLAUSE_ENDS = (",", ";", ":", " - ", " and ", " but ", " so ")
_FILLERS = {
    *("no", "and", "but", "also", "please", "pls", "just", "so", "ok", "okay", "yes", "yeah"),
    *("lets", "actually", "oh", "hey", "btw"),
}


class NGrams(NamedTuple):
    """Buckets. The runs of letters inside words see through endings and typing mistakes."""

    words: set[int]
    letters: set[int]

    @classmethod
    def union(cls, parts: list["NGrams"]) -> "NGrams":
        return cls({b for p in parts for b in p.words}, {b for p in parts for b in p.letters})


def ngrams_in(sentence: str) -> NGrams:
    text = sentence[:_MAX_CHARACTERS].lower().replace("’", "").replace("'", "")
    text = text.replace("do not", "dont")
    words = ["0" if word.isdigit() else word for word in re.findall(_WORD, text)]
    # What holds for "using npm" holds for any tool.
    with_any_tool = ["TOOL" if word in _TOOLS else word for word in words]
    pairs = (" ".join(p) for w in (words, with_any_tool) for p in pairwise(["^", *w, "$"]))
    runs = [f"<{word}>" for word in set(words) if word.isascii()]
    runs += re.findall("[^ -~]{3,}", text)
    letters = (run[i : i + n] for run in runs for n in (3, 4, 5) for i in range(len(run) + 1 - n))
    return NGrams(
        _hashed("w", [*words, *with_any_tool, *pairs]) | _hashed("o", _openings(text)),
        _hashed("l", letters),
    )


def cues_in(sentence: str, kind: str = "") -> tuple[bool, ...]:
    """In the order of `CUES`. `kind` is that of the lesson which the grammar finds in it."""
    sentence = sentence[: 2 * _MAX_CHARACTERS]
    is_rule, is_fact = kind == "dont", kind not in ("", "dont")
    phrases = deserves_nudge(sentence), has_lasting_phrase(sentence), _asks_why_a_tool(sentence)
    return *phrases, is_rule, is_fact


def _asks_why_a_tool(sentence: str) -> bool:
    text = sentence.lower()
    return any(why in text for why in _WHY) and not _TOOLS.isdisjoint(re.findall(_WORD, text))


def _openings(text: str) -> list[str]:
    """The first word and the first two of each clause, which tell an order from a remark."""
    for end in _CLAUSE_ENDS:
        text = text.replace(end, "\n")
    openings = []
    for words in map(str.split, text.split("\n")):
        while words and words[0] in _FILLERS:
            del words[0]
        openings += [" ".join(words[:1]), " ".join(words[:2])]
    return openings


def _hashed(family: str, ngrams: Iterable[str]) -> set[int]:
    start = crc32(family.encode())
    return {crc32(ngram.encode(errors="replace"), start) % BUCKETS for ngram in ngrams}
