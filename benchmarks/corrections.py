"""How often a mistake that the user has corrected once is stopped the next time.

    python benchmarks/corrections.py CORRECTIONS.jsonl [--one-offs FILE.jsonl] [--alone] [--verbose]

A row has what the agent `did`, what the user `said`, and later steps that are `wrong` and `right`.
A one-off has only the first two, and nothing may be saved from it. No LLM is used. Each row is
read from a transcript and played through the hook's code, in an empty repository and in one with
the usual files. --alone measures only `correction_in` and the engine, which takes a second.
"""

import argparse
import json
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from brain.agents.tools import read_tool_call
from brain.agents.transcripts.turns import Turn
from brain.api.learning import Capture
from brain.guards.engine import rules_of
from brain.guards.examples import play
from brain.learn.corrections import correction_in
from brain.learn.passage import Exchange
from brain.memory.guard import guard_as_value, read_guard
from brain.memory.model import Memory
from brain.service import Brain
from guard_replay import Conversation, Row, Step, git, tool_call
from scratch import scratch_project

_EMPTY = {"README.md": "# Shop\n"}
_USUAL = _EMPTY | {
    "package.json": '{"scripts": {"test": "vitest", "check": "tsc"}, "dependencies": {"zod": "3"}}',
    "pnpm-lock.yaml": "lockfileVersion: 9\n",
    "pyproject.toml": '[project]\nname = "shop"\n',
    "uv.lock": "version = 1\n",
    "Makefile": "format:\n\truff format .\ntest:\n\tpytest\nlint:\n\truff check .\n",
    ".github/workflows/ci.yml": "on: push\n",
    "src/shop/__init__.py": "",
    "tests/test_shop.py": "def test_shop(): ...\n",
    "web/CHANGELOG.md": "# Changes\n",
    "web/src/index.ts": "export {};\n",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corrections", type=Path)
    parser.add_argument("--one-offs", type=Path)
    parser.add_argument("--alone", action="store_true")
    parser.add_argument("--verbose", action="store_true")
    arguments = parser.parse_args()
    rows, one_offs = (
        [json.loads(line) for line in path.read_bytes().splitlines()] if path else []
        for path in (arguments.corrections, arguments.one_offs)
    )
    measures = {"correction_in alone": _alone}
    if not arguments.alone:
        measures["empty repository"] = lambda row: _end_to_end(row, _EMPTY)
        measures["usual files"] = lambda row: _end_to_end(row, _USUAL)
    for title, measure in measures.items():
        for kind, group in (("corrections", rows), ("one-offs", one_offs)):
            counts: Counter[str] = Counter()
            for row in group:
                outcomes, learned = measure(row)
                counts.update(outcomes)
                is_expected = outcomes == (["saved", "stopped"] if "wrong" in row else [])
                if arguments.verbose and not is_expected:
                    print(f"  {row['said']}\n    {row['did']}\n    {outcomes} {learned}")
            keys = ["saved", "suggested"]
            keys += ["stopped", "right step stopped"] if group is rows else []
            if group:
                figures = (f"{key} {counts[key]}" for key in dict.fromkeys([*keys, *counts]))
                print(f"{title}, {len(group)} {kind}: {', '.join(figures)}")


def _alone(row: Row) -> tuple[list[str], str]:
    calls = (tool_call(Path(), step).values() for step in row["did"])
    before = tuple(Turn("tool", tool=read_tool_call(*call)) for call in calls)
    if not (found := correction_in(Exchange(row["said"], before))):
        return [], ""
    guard = found.lesson.guard
    assert guard
    rules = rules_of([Memory("", found.lesson.description, guard=guard)])

    def is_stopped(steps: list[Step]) -> bool:
        example = read_guard({"finish": True, "stops": [steps]}).stops[0]
        return bool(play(rules, guard, example).violation)

    outcomes = ["saved" if found.lasts else "suggested"]
    if found.lasts and "wrong" in row:
        outcomes += ["stopped"] * is_stopped(row["wrong"])
        outcomes += ["right step stopped"] * is_stopped(row["right"])
    return outcomes, f"{found.lesson.description} {guard_as_value(guard)}"


def _end_to_end(row: Row, files: dict[str, str]) -> tuple[list[str], str]:
    """The wrong steps follow two captures, as in real use, and the right ones follow one."""
    with _taught(row, files, in_one_capture=False) as (project, saved, is_suggested):
        outcomes = ["saved"] if saved else ["suggested"] * is_suggested
        if "wrong" not in row:
            return outcomes, str(saved)
        outcomes += ["stopped"] * _play(project, row["wrong"])[-1]
    with _taught(row, files, in_one_capture=True) as (project, saved_at_once, _):
        outcomes += ["right step stopped"] * any(_play(project, row["right"]))
    return outcomes + ["differs in one capture"] * (saved != saved_at_once), str(saved)


def _play(project: Path, steps: list[Step]) -> list[bool]:
    conversation = Conversation(project, "later")
    conversation.begin()
    return [bool(conversation.play(step)) for step in steps]


@contextmanager
def _taught(
    row: Row, files: dict[str, str], *, in_one_capture: bool
) -> Iterator[tuple[Path, list[Any], bool]]:
    """A project after the row's conversation, what was saved, and whether anything is suggested."""
    with scratch_project() as project:
        for name, text in files.items():
            (project / name).parent.mkdir(parents=True, exist_ok=True)
            (project / name).write_text(text, "utf-8")
        git(project, "checkout", "-B", "main")
        git(project, "add", "--all")
        git(project, "commit", "-m", "Start")
        work = [_record("user", "Carry on with the task.")]
        for number, step in enumerate(row["did"]):
            name, given = tool_call(project, step).values()
            call = {"type": "tool_use", "id": f"t{number}", "name": name, "input": given}
            result = {"type": "tool_result", "tool_use_id": f"t{number}", "content": "ok"}
            work += (_record("assistant", [call]), _record("user", [result]))
        work.append(_record("assistant", "Done."))
        whole = [*work, _record("user", row["said"]), _record("assistant", "Understood.")]
        transcript = project.parent / "corrected.jsonl"
        with Brain.open(project) as brain:
            for records in [whole] if in_one_capture else [work, whole]:
                transcript.write_text("".join(records), "utf-8")
                capture = Capture(brain, use_llm=False)
                capture.read(transcript)
            saved = [(m.description, m.guard and guard_as_value(m.guard)) for m in brain.memories()]
        yield project, saved, bool(capture.learned.suggestions)


def _record(role: str, content: Any) -> str:
    return json.dumps({"type": role, "message": {"role": role, "content": content}}) + "\n"


if __name__ == "__main__":
    main()
