"""How well a language model picks out lasting messages, given only Brain's prompt.

    python benchmarks/llm_lessons.py MESSAGES.jsonl.gz [--sample N] [--replies FILE.json]

Without --replies this prints the prompts. FILE maps each prompt's number to the model's reply,
which goes through Brain's own checks. Samples with different numbers share no message.
"""

import argparse
import json
import random
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from brain.agents.transcripts.turns import Turn
from brain.learn.advice import write_lessons
from brain.learn.lesson import Lesson, Signal
from datasets import read_rows
from labelled_messages import share

LASTING, OTHERS = 30, 50


class Exchanger:
    """Stands where the LLM would: it keeps the prompt, and gives a reply that was made earlier."""

    def __init__(self, reply: Any) -> None:
        self.reply = reply
        self.prompt = ""
        self.schema: dict[str, Any] = {}

    def ask(self, prompt: str, shape: type[BaseModel]) -> BaseModel:
        self.prompt, self.schema = prompt, shape.model_json_schema()
        return shape.model_validate(self.reply)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("messages", type=Path)
    parser.add_argument("--sample", type=int, default=0)
    parser.add_argument("--replies", type=Path)
    arguments = parser.parse_args()
    rows = _sample(arguments.messages, arguments.sample)
    if arguments.replies:
        _score(rows, json.loads(arguments.replies.read_bytes()))
        return
    llm = Exchanger({"lessons": []})
    for number, row in enumerate(rows):
        llm.prompt = ""
        _lessons(llm, row)
        if llm.prompt:
            print(f"===== Prompt {number}\n{llm.prompt}")
    print(f"===== The schema of a reply\n{json.dumps(llm.schema)}")


def _sample(file: Path, number: int) -> list[dict[str, Any]]:
    clear = [row for row in read_rows(file) if not row["borderline"]]
    random.Random(0).shuffle(clear)
    lasting = [row for row in clear if row["label"] == "lasting"]
    others = [row for row in clear if row["label"] != "lasting"]
    rows = lasting[number * LASTING :][:LASTING] + others[number * OTHERS :][:OTHERS]
    return sorted(rows, key=lambda row: row["id"])


def _lessons(llm: Exchanger, row: dict[str, Any]) -> list[Lesson]:
    turns = [Turn("assistant", row.get("before") or ""), Turn("user", row["text"])]
    return write_lessons(llm, turns, 1, [Signal("instruction", "", 1)])


def _score(rows: list[dict[str, Any]], replies: dict[str, Any]) -> None:
    saved, drafted, kept = [], 0, 0
    for number, row in enumerate(rows):
        reply = replies.get(str(number), {"lessons": []})
        lessons = _lessons(Exchanger(reply), row)
        drafted, kept = drafted + len(reply["lessons"]), kept + len(lessons)
        saved += [row] if lessons else []
        if bool(lessons) != (row["label"] == "lasting"):
            print(f"{row['label']:8} {row['text'][:150]!r} {[one.description for one in lessons]}")
    lasting = [row for row in rows if row["label"] == "lasting"]
    print(f"precision {share(saved, lasting.__contains__)}")
    print(f"recall {share(lasting, saved.__contains__)}")
    print(f"{kept} of {drafted} lessons passed the checks")


if __name__ == "__main__":
    main()
