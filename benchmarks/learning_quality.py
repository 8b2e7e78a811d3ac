"""Print how well the wording of a message tells whether it holds something lasting."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from brain.learn.language.extract import lessons_in
from brain.learn.language.mood import frustration_in
from brain.learn.language.nudge import deserves_nudge
from datasets import read_rows


class Message(NamedTuple):
    text: str
    lang: str
    label: str
    sampled_by: str


def load(path: Path, rows: str) -> list[Message]:
    """The clear cases among all, the even or the odd rows."""
    records = list(read_rows(path))
    chosen = {"all": records, "even": records[::2], "odd": records[1::2]}[rows]
    return [
        Message(*(record[field] for field in Message._fields))
        for record in chosen
        if not record["borderline"]
    ]


def share(messages: list[Message], holds: Callable[[Message], object]) -> str:
    count = sum(1 for message in messages if holds(message))
    return f"{count / len(messages):.2f} ({count}/{len(messages)})" if messages else "-"


def figures(messages: list[Message]) -> dict[str, str]:
    lasting = [m for m in messages if m.label == "lasting"]
    frustrated = [m for m in messages if m.label == "frustrated"]
    ordinary = [m for m in messages if m.label == "none" and m.sampled_by == "random"]
    saved = [m for m in messages if lessons_in(m.text)]
    nudged = [m for m in messages if deserves_nudge(m.text)]
    upset = [m for m in messages if frustration_in(m.text)]
    return {
        "saved: precision (goal >= 0.80)": share(saved, lasting.__contains__),
        "saved: recall (goal >= 0.40)": share(lasting, saved.__contains__),
        "nudge: recall (goal >= 0.80)": share(lasting, nudged.__contains__),
        "nudge: random none (goal <= 0.15)": share(ordinary, nudged.__contains__),
        "frustrated: precision": share(upset, frustrated.__contains__),
        "frustrated: recall": share(frustrated, upset.__contains__),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("messages", type=Path, help="the path of messages.jsonl.gz")
    parser.add_argument("--rows", choices=("all", "even", "odd"), default="all")
    arguments = parser.parse_args()
    if not arguments.messages.is_file():
        parser.error(f"{arguments.messages} is not a file")
    messages = load(arguments.messages, arguments.rows)
    columns = {"all": figures(messages)}
    for lang in sorted({message.lang for message in messages}):
        columns[lang] = figures([message for message in messages if message.lang == lang])
    print(f"{len(messages)} clear cases, model-labelled ({arguments.rows} rows)")
    print(f"{'':36}" + "".join(f"{name:16}" for name in columns))
    for measure in columns["all"]:
        print(f"{measure:36}" + "".join(f"{column[measure]:16}" for column in columns.values()))


if __name__ == "__main__":
    main()
