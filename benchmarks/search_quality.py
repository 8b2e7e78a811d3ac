"""Print hit@5 and MRR@10 for keywords alone and for hybrid search, on each set in a folder."""

import argparse
import os
import statistics
import tempfile
import time
from pathlib import Path
from typing import NamedTuple
from unittest import mock

from brain.errors import BrainError
from brain.search.index import SearchIndex
from brain.search.models import Models
from brain.search.query import Filters
from datasets import Collection, FixedCorpus, load_set

# Weights are chosen on the even-numbered questions only.
SPLITS = {"all": (0, 1), "tuning": (0,), "held-out": (1,)}


class Answer(NamedTuple):
    question: int
    rank: int | None
    seconds: float


def ask_all(collections: list[Collection], models: Models) -> tuple[list[Answer], str]:
    """Every question's outcome, and the model that was used."""
    answers = []
    for memories, questions in collections:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            index = SearchIndex(Path(folder), FixedCorpus(memories), models)
            models.fetch(index.model_status().multilingual, progress=True)
            index.sync()
            status = index.model_status()
            if status.state == "failed":
                raise BrainError(status.detail)
            for number, text, relevant in questions:
                started = time.perf_counter()
                hits = index.search(text, Filters(), 10)
                ranks = (rank for rank, hit in enumerate(hits, 1) if hit.path in relevant)
                answers.append(Answer(number, next(ranks, None), time.perf_counter() - started))
    return answers, status.detail


def summarise(answers: list[Answer], split: str) -> str:
    chosen = [answer for answer in answers if answer.question % 2 in SPLITS[split]]
    ranks = [answer.rank for answer in chosen if answer.rank]
    hit_rate = sum(rank <= 5 for rank in ranks) / len(chosen)
    reciprocal_rank = sum(1 / rank for rank in ranks) / len(chosen)
    milliseconds = 1000 * statistics.median(answer.seconds for answer in chosen)
    return f"{hit_rate:7.3f}{reciprocal_rank:8.3f}{milliseconds:6.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with one subfolder for each search set")
    parser.add_argument("sets", nargs="*", help="the sets to run (default: all)")
    parser.add_argument("--models", type=Path, default=Path(__file__).parents[1] / ".tools/models")
    arguments = parser.parse_args()
    found = sorted(file.parent.name for file in arguments.data.glob("*/docs.jsonl.gz"))
    if not found or not set(arguments.sets) <= set(found):
        parser.error(f"the search sets in {arguments.data} are: {', '.join(found) or 'none'}")

    with mock.patch.dict(os.environ, BRAIN_MODEL="off"):
        no_models = Models(arguments.models)
    print(f"{'':20}{'keywords':^21}   {'hybrid':^21}")
    print(f"{'set':10}{'questions':10}" + "  hit@5  MRR@10    ms   " * 2 + "model")
    for name in arguments.sets or found:
        collections = load_set(arguments.data / name)
        keywords, _ = ask_all(collections, no_models)
        hybrid, model = ask_all(collections, Models(arguments.models))
        for split in SPLITS:
            figures = f"{summarise(keywords, split)}   {summarise(hybrid, split)}"
            print(f"{name:10}{split:10}{figures}   {model}", flush=True)


if __name__ == "__main__":
    try:
        main()
    except BrainError as error:
        raise SystemExit(str(error)) from error
