"""The trained scorer, which tells whether a sentence should outlast its conversation.

It is a logistic regression on hashed n-grams, which `benchmarks/train_scorer.py` trains. The prompt
hook runs it, so it needs no numpy and compiles no large pattern.
"""

import struct
from collections.abc import Sequence
from functools import cache
from math import sqrt
from pathlib import Path
from typing import NamedTuple

from brain.learn.language.own_words import own_words
from brain.learn.language.sentences import MAX_SENTENCES, sentences
from brain.learn.scoring.features import BUCKETS, CUES, NGrams, cues_in, ngrams_in

WEIGHTS_FILE = Path(__file__).with_name("weights.bin")


class Bars(NamedTuple):
    """The least score for each outcome."""

    sure: float
    likely: float
    plausible: float


class Scorer(NamedTuple):
    """Each table has a signed byte for each bucket. A byte times `scale` is a weight.

    An n-gram has one weight for the sentence that it stands in, and one for its whole message.
    """

    bars: Bars
    bias: float
    scale: float
    cue_weights: Sequence[float]
    rarity: Sequence[int]
    in_sentence: Sequence[int]
    in_message: Sequence[int]

    def scores(self, said: Sequence[str], grammar_says: Sequence[str] = ()) -> list[float]:
        """Log-odds for a message's sentences. `grammar_says` gives each one's kind, if any."""
        ngrams = [ngrams_in(sentence) for sentence in said]
        base = self.bias + self._weigh(NGrams.union(ngrams), self.in_message)
        kinds = grammar_says or [""] * len(said)
        return [
            base + self._weigh(found, self.in_sentence) + self._cues(sentence, kind)
            for sentence, found, kind in zip(said, ngrams, kinds, strict=True)
        ]

    def is_plausible(self, message: str) -> bool:
        """Whether to ask the agent about it. The agent then judges, so this errs towards yes.

        A hook has no time to compile the grammar, and does without its verdict.
        """
        said = sentences(own_words(message))[:MAX_SENTENCES]
        return any(score >= self.bars.plausible for score in self.scores(said))

    def _weigh(self, ngrams: NGrams, table: Sequence[int]) -> float:
        """The words and the letters are each a TF-IDF vector of unit length."""
        rarity = self.rarity
        return self.scale * sum(
            sum(table[b] * rarity[b] for b in group) / sqrt(sum(rarity[b] ** 2 for b in group))
            for group in ngrams
            if group
        )

    def _cues(self, sentence: str, kind: str) -> float:
        found = cues_in(sentence, kind)
        return sum(w for w, holds in zip(self.cue_weights, found, strict=True) if holds)


_HEADER = struct.Struct(f"<{len(Bars._fields) + 2 + len(CUES)}f")


@cache
def shipped_scorer() -> Scorer:
    data = WEIGHTS_FILE.read_bytes()
    numbers = _HEADER.unpack_from(data)
    bias, scale, *cue_weights = numbers[len(Bars._fields) :]
    tables = memoryview(data)[_HEADER.size :].cast("b")
    rarity, in_sentence, in_message = (tables[n * BUCKETS : (n + 1) * BUCKETS] for n in range(3))
    bars = Bars(*numbers[: len(Bars._fields)])
    return Scorer(bars, bias, scale, cue_weights, rarity, in_sentence, in_message)


def as_bytes(scorer: Scorer) -> bytes:
    header = _HEADER.pack(*scorer.bars, scorer.bias, scorer.scale, *scorer.cue_weights)
    tables = (scorer.rarity, scorer.in_sentence, scorer.in_message)
    return header + b"".join(struct.pack(f"{BUCKETS}b", *table) for table in tables)
