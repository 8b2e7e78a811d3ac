"""Correcting a description leaves no copy of the old one behind."""

import json
import shutil
from pathlib import Path

import pytest

from brain.api import changing
from brain.memory.model import Memory
from brain.service import Brain
from brain.state.learning import Evidence

OLD, NEW = "we don't use npm here, use pnpm", "Use bun"
OWN_LINE = "See the wiki."
LEARNED = f"❌ we don't use npm here (`npm i zod`)\n✅ use pnpm\n{OWN_LINE}"


def by_hand(brain, name):
    note = Path(brain.get(name).path)
    note.write_text(note.read_text().replace(OLD, NEW, 1))


def in_an_editor(brain, name):
    editing = changing.start_editing(brain, name)
    changing.save_text(brain, name, editing.text.replace(OLD, NEW, 1), editing)


def as_an_agent(brain, name):
    changing.change(brain, name, by="agent", description=NEW)


@pytest.mark.parametrize("correct", [by_hand, in_an_editor, as_an_agent])
def test_the_lines_that_restated_it_go(brain, correct):
    for name, content in (("rule", LEARNED), ("fact", f"{OLD}\n\n{OWN_LINE}")):
        note = Path(brain.create(Memory(name, OLD, content, "dont")).memory.path)
        correct(brain, name)
        assert brain.get(name).content == OWN_LINE
        brain.commit_pending()
        assert "npm" not in note.read_text()


def test_a_body_that_says_more_stays(brain):
    content = "❌ Ran `npm install`.\n💡 It writes a second lock file.\n✅ Use `pnpm install`."
    brain.create(Memory("rule", OLD, content, "dont"))
    assert brain.update("rule", description="Use pnpm").memory.content == content


def test_a_teams_file_is_left_alone_and_its_stale_lines_are_not_served(team):
    note = Path(team.create(Memory("rule", OLD, LEARNED, "dont")).memory.path)
    by_hand(team, "rule")
    team.commit_pending()
    note.write_text(f"{note.read_text()}Ask Ana.\n")
    assert team.get("rule").content == f"{OWN_LINE}\nAsk Ana."
    assert "use pnpm" in note.read_text()


def test_evidence_tells_what_was_corrected_before_the_catalog_was_made(project):
    with Brain.open(project) as brain:
        name = brain.create(Memory("", OLD, LEARNED, "dont")).memory.name
        evidence = Evidence(name, "2026-01-01", "claude", OLD, json.dumps([OLD, LEARNED]))
        brain.workspace.learning.add_evidence(evidence)
        by_hand(brain, name)
    shutil.rmtree(brain.workspace.cache)
    with Brain.open(project) as brain:
        assert brain.get(name).content == OWN_LINE
