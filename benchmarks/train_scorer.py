"""Train the scorer, write its weights, and print how it does on repositories left out of training.

    uv run --with scikit-learn python benchmarks/train_scorer.py DATA_FOLDER

scorer_data/README.md says where the messages and their labels come from.
"""

import argparse
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, precision_recall_curve
from sklearn.model_selection import GroupKFold
from sklearn.preprocessing import OneHotEncoder, normalize

from brain.learn.language.extract import lessons_in
from brain.learn.language.own_words import own_words
from brain.learn.language.sentences import MAX_SENTENCES, sentences
from brain.learn.scoring import WEIGHTS_FILE, Bars, Scorer, as_bytes
from brain.learn.scoring.features import BUCKETS, CUES, cues_in, ngrams_in
from brain.learn.stated import parsed_by_sentence
from brain.text import one_line
from labelled_messages import (
    LABELLED_FILES,
    Message,
    outcome_of,
    print_figures,
    read_messages,
    written_messages,
)

FOLDS = 8
STRENGTH = 0.5  # scikit-learn's C.
MESSAGE_SHARE = 0.7  # How much the whole message counts beside the sentence.
MIN_OWNERS = 3  # An n-gram that fewer owners use is their project's jargon.
LASTING_WEIGHT, BORDERLINE_WEIGHT, WRITTEN_WEIGHT = 3, 0.4, 0.22
SURE_PRECISION, LIKELY_PRECISION = 0.8, 0.5
NUDGE_SHARE = 0.095  # Of ordinary messages.


class Example(NamedTuple):
    message: Message
    said: list[str]
    kinds: list[str]

    @property
    def owner(self) -> str:
        """One owner's repositories share a voice, so they are left out together."""
        return self.message.source.partition("/")[0]


class TrainingSet:
    """A row for each sentence."""

    def __init__(self, examples: list[Example]) -> None:
        rows = [
            (n, s, k) for n, e in enumerate(examples) for s, k in zip(e.said, e.kinds, strict=True)
        ]
        of_row = [examples[number] for number, _, _ in rows]
        self.owners = np.array([example.owner for example in of_row])
        self.labels = np.array([example.message.is_lasting for example in of_row])
        self.weights = np.array([_weight(examples[n].message, s) for n, s, _ in rows])
        self.cues = sparse.csr_array(np.array([cues_in(s, k) for _, s, k in rows], float))
        ngrams = [ngrams_in(sentence) for _, sentence, _ in rows]
        self.families = [_matrix(family) for family in zip(*ngrams, strict=True)]
        message_of = OneHotEncoder().fit_transform([[number] for number, _, _ in rows])
        self.in_message = [message_of @ (message_of.T @ family) > 0 for family in self.families]

    def fit(self, left_out: set[str]) -> Scorer:
        rows = np.flatnonzero(~np.isin(self.owners, list(left_out)) & (self.weights > 0))
        # A column for each owner takes up how often they lay down rules. It is not shipped.
        owner_of = OneHotEncoder().fit_transform(self.owners[rows, None])
        present = sum(self.families)[rows] > 0
        rarity = np.round(10 * (np.log(len(rows) / np.maximum(present.sum(axis=0), 1)) + 1))
        common = np.flatnonzero(((owner_of.T @ present) > 0).sum(axis=0) >= MIN_OWNERS)

        def tf_idf(families: list[sparse.csr_array]) -> sparse.csr_array:
            return sum(normalize(f[rows] @ sparse.diags_array(rarity)) for f in families)[:, common]

        parts = [tf_idf(self.families), MESSAGE_SHARE * tf_idf(self.in_message), self.cues[rows]]
        model = LogisticRegression(C=STRENGTH, solver="liblinear", intercept_scaling=5, tol=1e-3)
        model.fit(sparse.hstack([*parts, owner_of]).tocsr(), self.labels[rows], self.weights[rows])
        learned, rest = np.split(model.coef_[0], [2 * len(common)])
        tables = np.zeros((2, BUCKETS))
        tables[:, common] = learned.reshape(2, -1) * [[1], [MESSAGE_SHARE]]
        scale = np.abs(tables).max() / 127
        as_integers = np.round([rarity, *(tables / scale)]).astype(int).tolist()
        return Scorer(Bars(0, 0, 0, 0), model.intercept_[0], scale, rest[: len(CUES)], *as_integers)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    files = (*LABELLED_FILES, "messages-unlabelled.jsonl.gz")
    real = [_example(message) for name in files for message in read_messages(data / name)]
    training = TrainingSet([*real, *map(_example, written_messages())])
    print(Counter((e.message.lang, e.message.label) for e in real))

    scorers: dict[str, Scorer] = {}
    for _, fold in GroupKFold(FOLDS).split(real, groups=[example.owner for example in real]):
        owners = {real[number].owner for number in fold}
        scorers |= dict.fromkeys(owners, training.fit(left_out=owners))
    clear = [example for example in real if not example.message.is_borderline]
    judged = [example for example in clear if example.message.sampled != "rest"]
    bars = _bars(judged, scorers)
    outcomes = [outcome_of(e.message, scorers[e.owner]._replace(bars=bars)) for e in clear]
    print(f"{len(judged)} clear cases that came labelled, each scored without its owner's messages")
    print_figures([outcome for outcome in outcomes if outcome.message.sampled != "rest"])
    print(f"All {len(clear)} clear cases, in which lasting messages are as rare as in real use")
    print_figures(outcomes)
    WEIGHTS_FILE.write_bytes(as_bytes(training.fit(left_out=set())._replace(bars=bars)))


def _example(message: Message) -> Example:
    said = sentences(own_words(message.text))[:MAX_SENTENCES]
    parsed = parsed_by_sentence(said, lessons_in(message.text))
    return Example(message, said, [lesson.kind if lesson else "" for lesson in parsed])


def _weight(message: Message, sentence: str) -> float:
    """Nothing is known of a lasting message's other sentences, so they do not count."""
    passage = one_line(message.passage)
    if not (passage[:15] in sentence or passage[-15:] in sentence or sentence in passage):
        return 0
    weight = LASTING_WEIGHT if message.is_lasting else 1
    if message.sampled == "written":
        return weight * WRITTEN_WEIGHT
    return weight * BORDERLINE_WEIGHT if message.is_borderline else weight


def _matrix(rows: tuple[set[int], ...]) -> sparse.csr_array:
    columns = np.array([bucket for row in rows for bucket in row], np.int32)
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    return sparse.csr_array((np.ones(len(columns)), columns, starts), shape=(len(rows), BUCKETS))


def _bars(examples: list[Example], scorers: dict[str, Scorer]) -> Bars:
    """From scores by models that had not seen the owner, as a new user's will be."""
    full, quick = (
        np.array([max(scorers[e.owner].scores(e.said, kinds(e)), default=-99) for e in examples])
        for kinds in (lambda e: e.kinds, lambda e: ())
    )
    labels = [example.message.is_lasting for example in examples]
    ordinary = [(e.message.label, e.message.sampled) == ("none", "random") for e in examples]
    nudge = np.quantile(quick[ordinary], 1 - NUDGE_SHARE)
    has_fact = np.array([bool(set(example.kinds) - {"", "dont"}) for example in examples])
    has_rule = np.array(["dont" in example.kinds for example in examples])
    is_sure_anyway = has_fact | (has_rule & (full >= nudge))
    precision, _, scores = precision_recall_curve(labels, np.where(is_sure_anyway, 99, full))
    print(f"average precision: {average_precision_score(labels, full):.2f}")
    return Bars(
        sure=scores[precision[:-1] >= SURE_PRECISION].min(),
        likely=scores[precision[:-1] >= LIKELY_PRECISION].min(),
        plausible=nudge,
    )


if __name__ == "__main__":
    main()
