"""Editing a host's JSON with comments. Each text is built from its value, which is the oracle."""

import json
from contextlib import closing

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from brain.wiring.config import HookFile, ServerFile
from brain.wiring.editing import ConfigEditor
from brain.wiring.jsonc import Document
from brain.wiring.project import Project
from brain.workspace import Workspace
from support.strategies import joined, json_values

TEXTS = joined(("a", "//", "/*", "*/", '"', "\\", "}", ",", "本", "\n"), max_size=3)
VALUES = json_values(TEXTS)
OBJECTS = st.dictionaries(TEXTS, VALUES, max_size=3)
GAPS = st.sampled_from(
    ["", "", " ", "\n", "\n  ", "\n\t", " // note }\n", "/* note, */", "/*note\n*/"]
)
SETTINGS = st.fixed_dictionaries(
    {},
    optional={
        "model": VALUES,
        "mcpServers": OBJECTS,
        "hooks": st.dictionaries(st.sampled_from(["Stop", "Other"]), st.lists(OBJECTS, max_size=2)),
    },
)


@st.composite
def spelled(draw, values):
    def spell(value):
        if isinstance(value, dict):
            items = [
                f"{json.dumps(k)}{draw(GAPS)}:{draw(GAPS)}{spell(v)}" for k, v in value.items()
            ]
        elif isinstance(value, list):
            items = [spell(item) for item in value]
        else:
            return json.dumps(value, ensure_ascii=False)
        inside = ",".join(draw(GAPS) + item + draw(GAPS) for item in items)
        inside += "," * (bool(items) and draw(st.booleans())) + draw(GAPS)
        return f"{{{inside}}}" if isinstance(value, dict) else f"[{inside}]"

    value = draw(values)
    text = draw(st.sampled_from(["", "\ufeff"])) + draw(GAPS) + spell(value) + draw(GAPS)
    return value, text.replace("\n", draw(st.sampled_from(["\n", "\r\n"])))


@given(spelled(OBJECTS), VALUES)
def test_a_put_adds_one_value_and_keeps_every_comment(original, added):
    value, text = original
    document = Document(text)
    assert document.get() == value
    document.put(("new", 0), added)
    assert Document(document.text).get() == {**value, "new": [added]}
    assert document.text.count("note") == text.count("note")


@given(spelled(OBJECTS.filter(bool)), st.integers(0, 2))
@example(({"a": 1}, '{ // note\n"a":1/*note\n*/,\n}'), 0)
def test_a_removal_takes_one_value(original, index):
    value, text = original
    key = list(value)[index % len(value)]
    document = Document(text)
    document.remove((key,))
    assert document.get() == {k: v for k, v in value.items() if k != key}


@pytest.fixture
def wired(project):
    with closing(Workspace(project)) as workspace:
        yield Project(workspace)


@given(spelled(SETTINGS), st.booleans())
@example(({}, "{ }"), False)
@example(({"url": "http://x"}, '{\n  "url": "http://x"}'), False)
@example(({"a": 1}, '{\n"a": 1 /* // */}'), False)
def test_wiring_twice_is_wiring_once_and_withdrawing_gives_back_every_byte(wired, original, hooks):
    value, text = original
    path, command = wired.folder / "settings.json", wired.hook_command(shared=False)
    entry = {"command": command}
    file = HookFile(path, command, {"Stop": entry}) if hooks else ServerFile(path, entry)
    path.write_bytes(text.encode())
    assert [ConfigEditor(wired, file).add() for _ in range(2)] == ["updated", "unchanged"]
    now = Document(path.read_bytes().decode()).get()
    if hooks:
        theirs = value.get("hooks", {})
        assert now == value | {"hooks": theirs | {"Stop": [*theirs.get("Stop", []), entry]}}
    else:
        assert now == value | {"mcpServers": value.get("mcpServers", {}) | {"brain": entry}}
    ConfigEditor(wired, file).withdraw()
    assert path.read_bytes().decode() == text
