"""A text as the words that could tie it to a memory, each with what it is worth."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from brain.recall.everyday import specificity
from brain.search.analysis import STOP_WORDS, content_terms, is_unspaced, split_identifier, words

_SINGLE_LETTER = 0.3
_NUMBER = 0.3
_LONGEST_LOANWORD = 8
# Katakana, or anything but kana. A class that listed the kanji would compile slowly.
_JAPANESE_RUN = "[\u30a1-\u30ff]+|[^\u3041-\u30ff]+"


class Clue(NamedTuple):
    """A memory holds a clue when it holds all of its index terms. A plain word weighs 1."""

    word: str
    terms: tuple[str, ...]
    weight: float


def clues_in(text: str) -> list[Clue]:
    """In order and with repeats, so that neighbours in the list are neighbours in the text."""
    return [
        clue
        for word in words(text)
        for clue in (_unspaced_clues(word) if is_unspaced(word) else _spaced_clues(word))
        if clue.weight
    ]


def _spaced_clues(word: str) -> Iterator[Clue]:
    parts = split_identifier(word)
    stems = content_terms(word)
    for part, stem in zip(parts, stems, strict=False):
        if part not in STOP_WORDS:
            yield Clue(part, (stem,), _weight(part, stem))
    if len(stems) > len(parts):
        yield Clue(word, (stems[-1],), specificity("".join(parts), stems[-1]))


def _weight(word: str, stem: str) -> float:
    if word.isdigit():
        return _NUMBER if len(word) < 3 else 1.0
    return _SINGLE_LETTER if len(word) == 1 else specificity(word, stem)


def _unspaced_clues(word: str) -> Iterator[Clue]:
    """The index holds pairs of letters, and a word must not count once for each of them."""
    for run in re.findall(_JAPANESE_RUN, word):
        is_katakana = "\u30a1" <= run[0] <= "\u30ff"
        if is_katakana:
            run = run.rstrip("ー")  # サーバー is also spelled サーバ.
        pairs = content_terms(run)
        if len(run) < 2:
            yield from (Clue(letter, (letter,), _SINGLE_LETTER) for letter in pairs)
        elif not is_katakana:
            # Most words have two kanji, so every other pair straddles two words.
            share = len(run) / 2 / len(pairs)
            yield from (Clue(pair, (pair,), share * specificity(pair, pair)) for pair in pairs)
        elif len(run) <= _LONGEST_LOANWORD:
            yield Clue(run, tuple(pairs), specificity(run, run))
        else:
            # Probably a compound. Its two ends stand for its words.
            yield from (Clue(end, tuple(content_terms(end)), 1.0) for end in (run[:4], run[-4:]))
