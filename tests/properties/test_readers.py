"""Transcripts, and the files that importers read."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from brain.agents.transcripts.reader import read_batches
from brain.importers.rules.block import without_block
from brain.importers.rules.export import export_rules
from brain.importers.sources import import_path
from brain.importers.wasurenagusa.markdown import read_entries
from brain.memory.markdown import tidy_content
from brain.memory.model import Memory
from brain.service import Brain
from brain.tasks.wasurenagusa.files import SchedulerFiles
from brain.tasks.wasurenagusa.inbox import _entries
from support import wasurenagusa
from support.fuzzing import costly
from support.strategies import BODIES, LINES, PHRASES, json_values
from support.transcripts import WRITERS, edited, ran, said, user

SPEECH = st.builds("{} {}.".format, PHRASES, BODIES)
STEPS = st.lists(
    st.one_of(
        SPEECH.map(user),
        SPEECH.map(said),
        st.builds(ran, SPEECH, PHRASES, error=st.none() | PHRASES),
        st.just(edited("src/a.py")),
    ),
    max_size=6,
)
NEWLINES = st.sampled_from(["\n", "\r\n"])


@pytest.fixture
def fresh(tmp_path_factory):
    """A new folder for each example."""
    return lambda: tmp_path_factory.mktemp("example")


def gist(turns):
    return [
        turn.tool.command if turn.tool else turn.text
        for turn in turns
        if turn.tool or turn.role != "tool"
    ]


@given(st.sampled_from(sorted(WRITERS)), STEPS, NEWLINES, st.lists(st.floats(0, 1), max_size=3))
def test_a_transcript_read_while_it_grows_gives_each_turn_once(
    tmp_path, host, steps, newline, cuts
):
    path, steps = tmp_path / "talk.jsonl", [user("Hello"), *steps]
    path.unlink(missing_ok=True)
    data = WRITERS[host](path, *steps).read_bytes().replace(b"\n", newline.encode())
    start = data.index(b"\n") + 1
    turns, position = [], 0
    for cut in (*sorted(cuts), 1):
        path.write_bytes(data[: start + round(cut * (len(data) - start))])
        for batch in read_batches(path, position):
            turns, position = turns + batch.turns, batch.position
    spoken = {"run": lambda step: step.target, "edit": lambda step: ""}
    assert gist(turns) == [spoken.get(step.kind, lambda step: step.text)(step) for step in steps]


@given(st.sampled_from(sorted(WRITERS)), STEPS, st.data())
def test_one_field_of_an_odd_type_costs_no_other_line(tmp_path, host, steps, data):
    path = tmp_path / "talk.jsonl"
    path.unlink(missing_ok=True)
    WRITERS[host](path, user("First"), ran("ls"), *steps, user("Last"))
    records = [json.loads(line) for line in path.read_bytes().splitlines()]
    replace_somewhere(data, data.draw(st.sampled_from(records[1 + (host == "copilot") : -1])))
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    typed = [t.text for batch in read_batches(path) for t in batch.turns if t.role == "user"]
    assert (typed[0], typed[-1]) == ("First", "Last")


def replace_somewhere(data, holder):
    key = data.draw(
        st.sampled_from(list(holder if isinstance(holder, dict) else range(len(holder))))
    )
    if holder[key] and isinstance(holder[key], dict | list) and data.draw(st.integers(0, 3)):
        replace_somewhere(data, holder[key])
    else:
        holder[key] = data.draw(json_values(LINES | st.just("\ud83d")))


CONTENTS = st.lists(BODIES | st.sampled_from(["## Part", "- **tags**: x", "- **content**: y"]))


@given(st.lists(st.tuples(LINES, CONTENTS.map("\n".join)), max_size=4), NEWLINES)
def test_wasurenagusas_entries_come_back_whatever_their_bodies_hold(tmp_path, written, newline):
    entries = (wasurenagusa.entry(f"id{n}", *entry) for n, entry in enumerate(written))
    path = wasurenagusa.write(tmp_path, "dont.md", *entries) / "dont.md"
    path.write_text(path.read_text("utf-8"), "utf-8", newline=newline)
    assert [(e.id, e.title, e.content, e.tags) for e in read_entries(path, "dont")] == [
        (f"id{n}", title.strip(), tidy_content(body), ()) for n, (title, body) in enumerate(written)
    ]


@given(st.integers(0, 2), st.data())
def test_a_damaged_scheduler_task_hides_no_other(home, damaged, data):
    task = {"why": "W", "what": "X", "done": "D", "status": "pending", "retryCount": 1}
    task |= {"project": "shop", "projectPath": "/shop"}
    tasks = [task | {"id": f"{n}", "evaluationHistory": [{"result": "ng"}]} for n in range(3)]
    replace_somewhere(data, tasks[damaged])
    files = SchedulerFiles()
    files.folder.mkdir(parents=True, exist_ok=True)
    (files.folder / "autonomous-tasks.json").write_text(json.dumps(tasks))
    found = files.tasks()
    assert {task.id for task in found} >= {"0", "1", "2"} - {str(damaged)}
    assert len(found) == 3 or files.problems or tasks[damaged]["status"] != "pending"
    assert all(task.model_dump_json() for task in found)


EXAMPLES = ("", "<!--\n## No\n- what: no\n-->", "```\n## No\n- what: no\n```", "Some prose.")


@given(st.lists(st.tuples(LINES, st.sampled_from(EXAMPLES)), max_size=4), NEWLINES)
def test_each_task_in_the_inbox_is_read_and_no_example_is(tasks, newline):
    text = "".join(
        f"## Task\n- project: shop\n- what: {n}{what}\n{after}\n"
        for n, (what, after) in enumerate(tasks)
    )
    found = [entry.values["what"] for entry in _entries(text.replace("\n", newline))]
    assert found == [f"{n}{what}".strip() for n, (what, _) in enumerate(tasks)]


FILES = (
    "a.md",
    "A.md",
    "sub/a.md",
    "本番.md",
    "con.md",
    "a b.markdown",
    "CLAUDE.md",
    ".cursorrules",
)


@costly()
@given(
    st.dictionaries(st.sampled_from(FILES), st.lists(SPEECH, min_size=1, max_size=3), min_size=1)
)
def test_an_import_keeps_every_section_and_a_second_changes_nothing(fresh, files):
    project, marks = fresh(), []
    for name, sections in files.items():
        if not (path := project / "notes" / name).exists():  # The disk may ignore case.
            path.parent.mkdir(parents=True, exist_ok=True)
            mine = [f"mark{len(marks) + n}x" for n in range(len(sections))]
            text = "".join(
                f"## Part\n\n{mark} {text}\n\n" for mark, text in zip(mine, sections, strict=True)
            )
            path.write_text(text, encoding="utf-8")
            marks += mine
    with Brain.open(project) as brain:
        assert import_path(brain, project / "notes").problems == []
        first = brain.memories()
        import_path(brain, project / "notes")
        assert brain.memories() == first
    assert all("".join(memory.content for memory in first).count(mark) == 1 for mark in marks)


@costly()
@given(BODIES, BODIES, NEWLINES)
def test_an_export_changes_only_its_block(brain, project, before, after, newline):
    if not brain.memories():
        brain.create(Memory("rule", "No npm", "<!-- brain:end -->", kind="dont"))
    head, tail = (text.replace("\n", newline) for text in (f"{before}\n", f"\n{after}"))
    path = project / "AGENTS.md"
    path.write_bytes(f"{head}<!-- brain:begin -->{newline}<!-- brain:end -->{tail}".encode())
    assert export_rules(brain).changed
    assert not export_rules(brain).changed
    assert without_block(path.read_bytes().decode()) == head + tail
