"""Measure Brain through MCP beside basic-memory and the reference memory server, and at scale.

Prints a Markdown table, and exits with 1 if a goal is missed. See docs/measurements.md.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import anyio

from brain.errors import BrainError
from datasets import Collection, load_set
from speed import parts
from speed.report import HEADER, Row
from speed.servers import BasicMemory, Brain, ServerMemory

PARTS = {
    "start": "spawn to `initialize`, and the core tool list",
    "peers": f"index, search and save on {parts.NOTES} notes",
    "memory": f"{parts.SMALL:,} notes",
    "scale": f"{parts.SMALL:,} against {parts.LARGE:,} notes",
}


async def measure(til: Collection, chosen: list[str], alone: bool) -> list[Row]:
    rows = []
    with tempfile.TemporaryDirectory(prefix="brain-bench-") as name:
        folder = Path(name).resolve()
        if "start" in chosen:
            rows += await parts.start_up(til, folder / "start")
        if "peers" in chosen:
            servers = [Brain] if alone else [Brain, BasicMemory, ServerMemory]
            rows += await parts.side_by_side(til, folder / "peers", servers)
        if "scale" in chosen or "memory" in chosen:
            sizes = [parts.SMALL, parts.LARGE] if "scale" in chosen else [parts.SMALL]
            rows += await parts.at_scale(til, folder / "scale", sizes)
    return rows


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of search sets, of which til is used")
    meanings = "; ".join(f"{name}: {meaning}" for name, meaning in PARTS.items())
    parser.add_argument("parts", nargs="*", help=f"what to run (default: all). {meanings}")
    parser.add_argument("--alone", action="store_true", help="leave the other servers out")
    arguments = parser.parse_intermixed_args()
    if not set(arguments.parts) <= PARTS.keys():
        parser.error(f"the parts are: {', '.join(PARTS)}")
    if not (arguments.data / "til/docs.jsonl.gz").is_file():
        parser.error(f"{arguments.data} has no til/docs.jsonl.gz")

    (til,) = load_set(arguments.data / "til")
    rows = anyio.run(measure, til, arguments.parts or list(PARTS), arguments.alone)
    print(HEADER, *rows, sep="\n")
    return int(any(row.is_missed for row in rows))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except* BrainError as failures:
        failure: BaseException = failures
        while isinstance(failure, BaseExceptionGroup):  # Each of the client's tasks wraps it.
            failure = failure.exceptions[0]
        sys.exit(str(failure))
