"""How many secrets redaction misses, how much harmless text it changes, and how fast it is.

    python benchmarks/redaction.py DATA [--show]

DATA has secret-shapes.jsonl, search/til, rulefiles.jsonl.gz and notes.jsonl.gz. A shape is an
object with a `text` and whether that holds a `secret`. {KEY}, {HEX} and {PASSWORD} in the text
stand for random values.
"""

import argparse
import json
import random
import re
import string
import time
from collections.abc import Iterator
from pathlib import Path

from brain.memory.secrets import find_secrets, redact
from datasets import read_rows

OWN_SHAPES = Path(__file__).with_name("secret_shapes.jsonl")
DRAWS = 20
ALPHANUMERIC = string.ascii_letters + string.digits
VALUES = {
    "{KEY}": (ALPHANUMERIC, 24, 48),
    "{HEX}": ("0123456789abcdef", 32, 40),
    "{PASSWORD}": (ALPHANUMERIC + "!#%*-_", 10, 18),
}
REAL_TEXTS = ("search/til/docs.jsonl.gz", "rulefiles.jsonl.gz", "notes.jsonl.gz")
COSTLY_PIECES = (
    "key ",
    "key=",
    "password=",
    "token: a1 ",
    "| password ",
    "curl -u ",
    "://a:",
    "eyJ-",
    "a",
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--show", action="store_true", help="list every mistake and changed line")
    arguments = parser.parse_args()
    for file in (arguments.data / "secret-shapes.jsonl", OWN_SHAPES):
        measure_shapes(file, show=arguments.show)
    for name in REAL_TEXTS:
        measure_real_text(name, arguments.data / name, show=arguments.show)
    for size in (250_000, 1_000_000):
        seconds, piece = max((seconds_for(p * (size // len(p))), p) for p in COSTLY_PIECES)
        print(f"{size:,} characters of {piece!r}, the slowest repetition: {seconds:.2f} s")


def measure_shapes(file: Path, *, show: bool) -> None:
    """A secret is missed if any six of its characters in a row are left."""
    rows = [json.loads(line) for line in file.read_text("utf-8").splitlines()]
    mistakes: dict[bool, list[bool]] = {True: [], False: []}
    for row in rows:
        wrong = []
        for text, values in filled(row["text"]):
            clean = redact(text).text
            is_left = any(v[i : i + 6] in clean for v in values for i in range(len(v) - 5))
            is_wrong = (is_left or clean == text) if row["secret"] else clean != text
            mistakes[row["secret"]].append(is_wrong)
            wrong += [clean] * is_wrong
        if wrong and show:
            print(
                f"  {'missed' if row['secret'] else 'changed'} {len(wrong)}/{DRAWS}: {wrong[0]!r}"
            )
    missed, changed = (
        f"{sum(flags) / len(flags):.1%} of {len(flags) // DRAWS}" for flags in mistakes.values()
    )
    print(f"{file.name}: secrets missed {missed}; harmless lines changed {changed}")


def filled(shape: str) -> Iterator[tuple[str, list[str]]]:
    """The shape with random values, and those values. Every run draws the same ones."""
    draw = random.Random(shape)
    for _ in range(DRAWS):
        text, values = shape, []
        for mark in re.findall("|".join(map(re.escape, VALUES)), shape):
            alphabet, shortest, longest = VALUES[mark]
            values.append("".join(draw.choices(alphabet, k=draw.randint(shortest, longest))))
            text = text.replace(mark, values[-1], 1)
        yield text, values


def measure_real_text(name: str, file: Path, *, show: bool) -> None:
    texts = [f"{row.get('title', '')}\n{row['text']}" for row in read_rows(file)]
    found = [(text, secret) for text in texts for secret in find_secrets(text)]
    for text, (_, start, end) in found if show else ():
        print(f"  {text[max(start - 60, 0) : start]!r} then {text[start:end][:80]!r}")
    lines = sum(text.count("\n") + 1 for text in texts)
    each = 1000 * sum(map(seconds_for, texts)) / len(texts)
    print(f"{name}: {len(found)} values replaced in {lines:,} lines; {each:.2f} ms a note")


def seconds_for(text: str) -> float:
    started = time.process_time()
    redact(text)
    return time.process_time() - started


if __name__ == "__main__":
    main()
