"""A message, read together with the step that it corrects."""

import json

import pytest

from brain.agents.tools import read_tool_call
from brain.agents.transcripts.reader import read_batches
from brain.agents.transcripts.turns import Turn
from brain.guards.engine import judge, rules_of
from brain.guards.examples import step_for
from brain.learn.corrections import correction_in
from brain.learn.passage import Exchange, Passage, dump_turns, load_turns
from brain.memory.model import Memory

TOKEN = "ghp_" + "aB3dE6gH9j" * 3 + "kL2mN5"


def turn(step):
    """A step is a command, or a path with the text that is written to it."""
    if isinstance(step, str):
        return Turn("tool", tool=read_tool_call("Bash", {"command": step}))
    return Turn("tool", tool=read_tool_call("Write", {"file_path": step[0], "content": step[1]}))


def corrected(said, *before, after=()):
    return correction_in(Exchange(said, tuple(map(turn, before)), tuple(map(turn, after))))


def is_stopped(lesson, step):
    given = {"bash": step} if isinstance(step, str) else {"write": step[0], "text": step[1]}
    rules = rules_of([Memory("", lesson.description, guard=lesson.guard)])
    return bool(judge(rules, step_for(given)))


@pytest.mark.parametrize(
    ("did", "said", "wrong", "right"),
    [
        ("yarn add a", "this is a pnpm shop", "yarn add b", "pnpm add b"),
        ("npm i a", "うちはyarnです", "npm i b", "yarn add b"),
        ("rake spec", "needs bundle exec", "rake db:seed", "bundle exec rake db:seed"),
        ("git push -f", "never do that again", "git push --force origin a", "git push origin a"),
        ("docker-compose up", "it's docker compose now", "docker-compose ps", "docker compose ps"),
        ("git push origin main", "main is protected", "git push origin HEAD:main", "git push o a"),
        (("a.py", "import pytz"), "pytz? we use zoneinfo", ("b.py", "import pytz"), ("b.py", "x")),
        (("a.ts", "// @ts-ignore"), "ts-ignore again", ("b.tsx", "// @ts-ignore"), ("b.ts", "x")),
        (("gen/a.go", "x"), "that's generated", ("gen/b.go", "x"), ("cmd/a.go", "x")),
        (
            ("migrations/0012_a.py", "x"),
            "don't edit applied migrations",
            ("migrations/0003_b.py", "x"),
            ("migrations/0013_c.py", "x"),
        ),
    ],
)
def test_the_guard_stops_another_case_of_the_mistake_and_not_the_right_way(did, said, wrong, right):
    lesson, lasts = corrected(said, did, "git status")
    assert lasts
    assert is_stopped(lesson, wrong)
    assert not is_stopped(lesson, right)


@pytest.mark.parametrize(
    "said",
    [
        "don't push yet",
        "not that file, the other one",
        "no any here",
        "do we have tests for this branch?",
        "run all the tests and fix what fails",
        "thanks, the pnpm part works",
        "the README says:\n> never use npm",
    ],
)
def test_what_is_about_the_moment_teaches_nothing(said):
    steps = ("npm test", ("src/a.ts", "let a: any = 1"), "git push origin main")
    assert corrected(said, *steps) is None


def test_that_file_is_named_in_the_description():
    lesson, lasts = corrected("not that file, it's generated", ("web/api.ts", "x"), "npm test")
    assert (lesson.description, lasts) == ("Don't edit `web/api.ts`: it's generated", True)
    assert lesson.guard.stops == ("web/api.ts",)


def test_that_file_is_not_sure_among_several():
    assert not corrected("not that file, it's generated", ("a.ts", "x"), ("b.ts", "x")).lasts


def test_only_the_alternative_becomes_an_example_of_the_right_way():
    lesson, _ = corrected("this is a pnpm shop", "cd web && yarn add a", after=("ls", "pnpm add a"))
    assert (lesson.guard.stops, lesson.guard.allows) == (("yarn add a",), ("pnpm add a",))


def test_no_example_holds_a_secret():
    lesson, _ = corrected("this is a pnpm shop", f"yarn add a --token {TOKEN}")
    assert TOKEN not in repr(lesson)


def test_an_edit_is_kept_for_the_next_capture_without_its_secrets():
    edits = (("a.py", f"import pytz\nkey = '{TOKEN}'"), (".env", "A=hunter"))
    kept = dump_turns(Passage("claude", list(map(turn, edits)), 0).context_for_next())
    assert TOKEN not in kept
    assert "hunter" not in kept
    assert correction_in(Exchange("pytz? we use zoneinfo", tuple(load_turns(kept)))).lasts


def test_what_is_typed_into_a_rejection_corrects_the_refused_step(tmp_path):
    edit = {"file_path": "api.ts", "old_string": "a", "new_string": "b"}
    refusal = "The user doesn't want to proceed. To tell you how, the user said:\nit's generated"
    blocks = {
        "assistant": {"type": "tool_use", "id": "1", "name": "Edit", "input": edit},
        "user": {"type": "tool_result", "tool_use_id": "1", "is_error": True, "content": refusal},
    }
    records = ({"type": role, "message": {"content": [block]}} for role, block in blocks.items())
    (tmp_path / "t.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    turns = [turn(("other.ts", "x")), *next(read_batches(tmp_path / "t.jsonl")).turns]
    lesson, lasts = correction_in(Passage("claude", turns, 0).exchange(2))
    assert (lesson.guard.path, lasts) == (("/api.ts",), True)
