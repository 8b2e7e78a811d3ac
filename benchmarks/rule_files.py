"""Whether real rule files import with no line lost.

    python benchmarks/rule_files.py FILES.jsonl.gz [--show]

Each line of the data is an object with a rule file's `path` in its project, and its `text`.
"""

import argparse
import re
import sys
from collections import Counter
from pathlib import Path

from brain.importers.sources import import_path
from brain.memory.secrets import REDACTED
from brain.service import Brain
from datasets import read_rows
from scratch import scratch_project

SIZES = ("files", "lines", "memories", "lines with a redacted secret")
FAULTS = ("lost", "problems", "changed by a second import")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--show", action="store_true", help="list every memory")
    arguments = parser.parse_args()
    totals: Counter[str] = Counter()
    for row in read_rows(arguments.data):
        totals += measure(row["path"], row["text"], show=arguments.show)
    print(", ".join(f"{name}: {totals[name]}" for name in (*SIZES, *FAULTS)))
    sys.exit(any(totals[fault] for fault in FAULTS))


def measure(name: str, text: str, *, show: bool) -> Counter[str]:
    with scratch_project() as project, Brain.open(project) as brain:
        path = project / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
        report = import_path(brain, path)
        again = import_path(brain, path)
        stored = lines_of("\n".join(Path(m.path).read_text("utf-8") for m in report.created))
    # A header's lines are kept as comments.
    stored += Counter({line[2:]: n for line, n in stored.items() if line.startswith("# ")})
    lost = lines_of(text) - stored
    masks = [
        re.escape(line).replace(re.escape(REDACTED), ".+") for line in stored if REDACTED in line
    ]
    redacted = Counter(
        {line: n for line, n in lost.items() if any(re.fullmatch(m, line) for m in masks)}
    )
    lost -= redacted
    print(f"{name}: {len(report.created)} memories")
    for memory in report.created if show else ():
        print(f"  {memory.kind:9} {len(memory.content):5}  {memory.description}", *memory.anchors)
    problems = [problem for problem in report.problems if problem.blocking]
    for fault in (*lost, *problems):
        print(f"  LOST {fault}")
    counts = (
        lost.total(),
        len(problems),
        len(again.created + again.updated + again.removed),
    )
    totals = Counter(files=1, lines=lines_of(text).total(), memories=len(report.created))
    totals["lines with a redacted secret"] = redacted.total()
    return totals + Counter(dict(zip(FAULTS, counts, strict=True)))


def lines_of(text: str) -> Counter[str]:
    return Counter(line.strip() for line in text.splitlines() if line.strip())


if __name__ == "__main__":
    main()
