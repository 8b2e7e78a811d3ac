import re

import pytest

from brain.api.guarding import guards_of_rule
from brain.errors import InvalidInputError
from brain.guards.engine import Guards
from brain.memory.guard import read_guard
from brain.memory.model import Memory
from brain.recall.denial import denial
from support.commands import run

ASK, BAN = "Ask me before running `twine upload`.", "Never run `git stash`."


@pytest.fixture
def section(brain, project):
    (project / "CLAUDE.md").write_text(f"# Rules\n- {ASK}\n- {BAN}\n")
    run("import", "CLAUDE.md")
    [memory] = brain.memories()
    return memory.name


def levels(brain, name):
    return {guard.get("rule"): guard.level for guard in brain.get(name).guards}


def test_a_level_is_set_and_a_guard_lifted_for_one_rule(brain, section):
    said = run("guard", section, "--rule", "STASH", "--level", "block").stdout
    assert f"1 rule: {BAN}" in said and said.count("An agent is") == 1
    assert levels(brain, section) == {ASK: "ask", BAN: "block"}
    run("guard", section, "--rule", "twine", "--off")
    run("import", "CLAUDE.md")
    assert levels(brain, section) == {BAN: "block"}


def test_lifting_a_whole_section_says_how_many_rules_and_how_to_undo_it(brain, section):
    said = run("guard", section, "--off").stdout
    assert "2 rules" in said and levels(brain, section) == {}
    run(*re.search("`brain (restore .*?)`", said)[1].split())
    assert levels(brain, section) == {ASK: "ask", BAN: "remind"}


RULES = {"^npm": "No npm", "^npx": "No npm", "^yarn": "No npm or yarn", "^pip": "No pip"}
SEVERAL = Memory("rules", guard=read_guard([{"command": c, "rule": r} for c, r in RULES.items()]))


def test_a_whole_rule_is_picked_although_another_contains_it():
    assert [guard.command for guard in guards_of_rule(SEVERAL, "no  NPM")] == ["^npm", "^npx"]


@pytest.mark.parametrize(
    ("text", "listed"),
    [
        ("npm", ["No npm", "No npm or yarn"]),
        ("cargo", ["No npm", "No npm or yarn", "No pip"]),
        ("", ["No npm", "No npm or yarn", "No pip"]),
    ],
)
def test_a_text_that_picks_no_single_rule_gets_the_rules_listed(text, listed):
    with pytest.raises(InvalidInputError) as raised:
        guards_of_rule(SEVERAL, text)
    assert str(raised.value).split("\n  ")[1:] == listed


def test_a_denial_does_not_advise_lifting_the_whole_section(brain, section):
    stopped, _, _ = Guards(brain.workspace).in_command("git stash")
    assert f"`brain guard {section} --rule WORDS --off`" in denial(stopped)
