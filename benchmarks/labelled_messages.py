"""Real messages to agents with their labels, and how well a scorer's outcomes agree with those."""

import csv
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from brain.learn.passage import Exchange
from brain.learn.scoring import Scorer
from brain.learn.stated import lessons_stated
from datasets import read_rows

OUR_DATA = Path(__file__).with_name("scorer_data")
LABELLED_FILES = ("messages.jsonl.gz", "messages-2.jsonl.gz")


class Message(NamedTuple):
    """`sampled` is how it was picked: `random`, by a `cue` word, as the `rest`, or `written`.

    `passage` is the part of a lasting message that lasts.
    """

    text: str
    lang: str
    label: str
    is_borderline: bool
    source: str
    sampled: str
    passage: str = ""

    @property
    def is_lasting(self) -> bool:
        return self.label == "lasting"


class Outcome(NamedTuple):
    message: Message
    is_saved: bool
    is_kept: bool  # Saved or suggested.
    is_nudged: bool


def read_messages(file: Path) -> Iterator[Message]:
    """A row with no label of its own is `lasting` if lasting.tsv lists it, and otherwise `none`."""
    with (OUR_DATA / "lasting.tsv").open(encoding="utf-8") as lines:
        lasting = {row["id"]: row for row in csv.DictReader(lines, delimiter="\t")}
    for row in read_rows(file):
        ours = lasting.get(row["id"])
        yield Message(
            row["text"],
            row["lang"],
            row.get("label", "lasting" if ours else "none"),
            row.get("borderline", bool(ours) and ours["case"] == "borderline"),
            row["source"],
            row.get("sampled") or row.get("sampled_by", "rest"),
            row["text"][int(ours["start"]) : int(ours["end"])] if ours else "",
        )


def written_messages() -> Iterator[Message]:
    for file in sorted(OUR_DATA.glob("*.txt")):
        lang, label = file.stem.split("-")
        for text in file.read_text("utf-8").splitlines():
            yield Message(text, lang, label, False, f"written-{lang}", "written")


def outcome_of(message: Message, scorer: Scorer) -> Outcome:
    found = {lesson.certainty for lesson in lessons_stated(Exchange(message.text), None, scorer)}
    is_kept = bool(found & {"sure", "likely"})
    return Outcome(message, "sure" in found, is_kept, scorer.is_plausible(message.text))


def print_figures(outcomes: list[Outcome]) -> None:
    columns = {"all": _figures(outcomes)}
    for lang in sorted({outcome.message.lang for outcome in outcomes}):
        columns[lang] = _figures([o for o in outcomes if o.message.lang == lang])
    print(f"{'':46}" + "".join(f"{name:17}" for name in columns))
    for measure in columns["all"]:
        print(f"{measure:46}" + "".join(f"{column[measure]:17}" for column in columns.values()))


def share(items: list, holds: Callable) -> str:
    count = sum(1 for item in items if holds(item))
    return f"{count / len(items):.2f} ({count}/{len(items)})" if items else "-"


def _figures(outcomes: list[Outcome]) -> dict[str, str]:
    lasting = [o for o in outcomes if o.message.is_lasting]
    ordinary = [o for o in outcomes if (o.message.label, o.message.sampled) == ("none", "random")]
    saved, kept = [o for o in outcomes if o.is_saved], [o for o in outcomes if o.is_kept]
    return {
        "saved: precision (goal 0.80)": share(saved, lambda o: o.message.is_lasting),
        "saved: recall (goal 0.40)": share(lasting, lambda o: o.is_saved),
        "saved or suggested: precision (goal 0.50)": share(kept, lambda o: o.message.is_lasting),
        "saved or suggested: recall (goal 0.65)": share(lasting, lambda o: o.is_kept),
        "nudged: recall (goal 0.88)": share(lasting, lambda o: o.is_nudged),
        "nudged: random none (goal at most 0.10)": share(ordinary, lambda o: o.is_nudged),
    }
