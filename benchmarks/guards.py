"""How many real rules are enforced, and how often a guard stops ordinary work.

    python benchmarks/guards.py DATA_FOLDER [--only rules|files] [--guards FILE.json]

`rules` plays the `wrong` and `right` steps of each rule in rules.jsonl.gz. With --guards, a map
from a rule's id to a `guard` value, an agent saves those first. `files` imports each file of
rulefiles.jsonl.gz, and plays every command of transcripts/ against its guards.
"""

import argparse
import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import brain.api
from brain.text import one_line, shortened
from datasets import read_rows
from guard_replay import Conversation, project_with, replay


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=("rules", "files"))
    parser.add_argument("--guards", type=Path)
    arguments = parser.parse_args()
    if arguments.only != "files":
        guards = json.loads(arguments.guards.read_bytes()) if arguments.guards else {}
        measure_rules(arguments.data, guards)
    if arguments.only != "rules" and not arguments.guards:
        measure_files(arguments.data)


def measure_rules(data: Path, guards: dict[str, Any]) -> None:
    tried: Counter[str] = Counter()
    stopped: Counter[str] = Counter()
    false_stops = 0
    for row in (row for row in read_rows(data / "rules.jsonl.gz") if row["wrong"]):
        tried[row["type"]] += 1
        try:
            wrong, right = (replay(row, row[k], guards.get(row["id"])) for k in ("wrong", "right"))
        except brain.api.BrainError as error:
            print(f"{row['id']} refused: {error}")
            continue
        stopped[row["type"]] += bool(wrong)
        false_stops += bool(right)
        verdict = "FALSE STOP" if right else "stopped" if wrong else "missed"
        print(f"{row['id']} {verdict:10} {row['type']:9} {_brief(row['rule'])}", flush=True)
    print(", ".join(f"{name}: {stopped[name]} of {count}" for name, count in tried.most_common()))
    share = stopped.total() / tried.total()
    print(f"stopped: {stopped.total()} of {tried.total()} ({share:.0%})")
    print(f"false stops: {false_stops}")


def measure_files(data: Path) -> None:
    transcripts = sorted((data / "transcripts").glob("*.jsonl.gz"))
    commands = [c for file in transcripts for line in read_rows(file) for c in _commands_in(line)]
    totals: Counter[str] = Counter()
    for row in read_rows(data / "rulefiles.jsonl.gz"):
        with project_with(row["path"], row["text"]) as project:
            with brain.api.open(project) as opened:
                guards = sum(len(memory.guards) for memory in opened.memories())
            print(f"{row['path']}: {guards} guards", flush=True)
            totals.update(files=1, guards=guards, commands=len(commands))
            # A conversation each, or a reminder would stop only the first of its commands.
            for number, command in enumerate(commands if guards else ()):
                conversation = Conversation(project, f"c{number}")
                if reason := conversation.play({"bash": command}, for_real=False):
                    totals["stops"] += 1
                    print(f"  STOP {_brief(command)}\n       {_brief(reason, 300)}")
    print(", ".join(f"{name}: {totals[name]}" for name in ("files", "guards", "commands", "stops")))


def _commands_in(line: dict[str, Any]) -> Iterator[str]:
    """The shell commands in a line of Claude Code's or Copilot CLI's log."""
    content = line.get("message", {}).get("content")
    calls = content if isinstance(content, list) else line.get("data", {}).get("toolRequests", [])
    for call in calls:
        if call.get("name", "").lower() == "bash":
            yield (call.get("input") or call["arguments"])["command"]


def _brief(text: str, limit: int = 120) -> str:
    return shortened(one_line(text), limit)


if __name__ == "__main__":
    main()
