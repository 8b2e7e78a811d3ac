"""A write replaces only the text that it read."""

import os
from pathlib import Path

import pytest

from brain.learn import review, saving
from brain.memory.merge import merge_lines
from brain.memory.model import Memory
from brain.service import history
from support.commands import run, stub_program

DEPLOY = Memory("deploy", "Deploy on Tuesdays", "Build it.\nRun make deploy.")


def retype(brain, name, old, new):
    note = Path(brain.catalog.named(name).path)
    note.write_text(note.read_text().replace(old, new))


@pytest.fixture(params=["brain", "team"])
def either(request):
    brain = request.getfixturevalue(request.param)
    brain.create(DEPLOY)
    return brain


def test_an_editors_save_during_an_update_is_merged(either):
    def change(memory):
        retype(either, "deploy", "Build it.", "Build it twice.")
        return memory._replace(content=f"{memory.content}\nTell ops.")

    assert "review" not in either.revise("deploy", change).warning
    assert either.get("deploy").content == "Build it twice.\nRun make deploy.\nTell ops."


def test_an_editors_save_at_the_last_moment_is_merged(either, monkeypatch):
    flush = os.fsync

    def save_then_flush(file):
        monkeypatch.setattr(os, "fsync", flush)
        retype(either, "deploy", "Build it.", "Build it twice.")
        flush(file)

    monkeypatch.setattr(os, "fsync", save_then_flush)
    saving.update(either, "deploy", pinned=True)
    memory = either.get("deploy")
    assert (memory.pinned, memory.content) == (True, "Build it twice.\nRun make deploy.")


def test_where_two_edits_collide_the_other_waits_for_review(either):
    with either.changing("deploy"):
        retype(either, "deploy", "Tuesdays", "Fridays")
        saved = saving.update(either, "deploy", description="Deploy on Mondays")

    (rival,) = (memory for memory in either.memories() if memory.status == "inbox")
    assert rival.name in saved.warning
    assert (saved.memory.description, rival.description) == (
        "Deploy on Mondays",
        "Deploy on Fridays",
    )
    assert review.approve(either, rival.name).memory.description == "Deploy on Fridays"
    assert [memory.name for memory in either.memories()] == ["deploy"]


@pytest.mark.parametrize("edited", ["before the proposal", "after the proposal"])
def test_approving_keeps_a_hand_edit(team, edited):
    team.create(DEPLOY)
    steps = [
        lambda: retype(team, "deploy", "Build it.", "Join the VPN.\nBuild it."),
        lambda: saving.update_as_agent(team, "deploy", content="Build it.\nRun make release."),
    ]
    for step in steps if edited == "before the proposal" else reversed(steps):
        step()
    merged = review.approve(team, "deploy-proposal").memory
    assert merged.content == "Join the VPN.\nBuild it.\nRun make release."
    assert [memory.name for memory in team.memories()] == ["deploy"]


def test_a_hand_edit_that_the_agent_has_seen_is_not_doubled(team):
    team.create(DEPLOY)
    retype(team, "deploy", "make deploy.", "make deploy.\nTell ops.")
    content = f"{team.get('deploy').content}\nWatch the logs."
    saving.update_as_agent(team, "deploy", content=content)
    assert review.approve(team, "deploy-proposal").memory.content == content


def test_approving_keeps_a_hand_edit_of_the_same_line(team):
    team.create(DEPLOY)
    retype(team, "deploy", "make deploy", "make ship")
    saving.update_as_agent(team, "deploy", content="Build it.\nRun make release.")
    assert "awaits review" in review.approve(team, "deploy-proposal").warning
    last_lines = {(m.status, m.content.splitlines()[-1]) for m in team.memories()}
    assert last_lines == {("active", "Run make release."), ("inbox", "Run make ship.")}


def test_brain_edit_merges_what_was_saved_meanwhile(either, tmp_path, monkeypatch):
    script = 'brain pin deploy; sed "s/Tuesdays/Mondays/" "$1" > "$1.new"; mv "$1.new" "$1"'
    stub_program(tmp_path / "bin", "editor", script, monkeypatch)
    run("edit", "deploy", env={"EDITOR": "editor"})
    memory = either.get("deploy")
    assert (memory.description, memory.pinned, memory.version) == ("Deploy on Mondays", True, 3)


@pytest.mark.parametrize(
    ("first", "second", "merged"),
    [
        ("A b c", "a B c", "A B c"),
        ("a b c x", "a b c y", "a b c y x"),
        ("a c", "a b c d", "a c d"),
        ("a B c", "a B c", "a B c"),
        ("a x b c", "a B c", "a x B c"),
        ("a B c", "a X c", None),
        ("a c", "a B c", None),
        ("a b c x y", "a b c x", None),
    ],
)
def test_lines_merge_unless_they_collide(first, second, merged):
    def lines(words):
        return words and "".join(f"{word}\n" for word in words.split())

    assert merge_lines(lines("a b c"), lines(first), lines(second)) == lines(merged)


@pytest.mark.parametrize("path", ["howto/release.md", "howto/release/SKILL.md"])
def test_a_forgotten_note_returns_to_its_folder(either, path):
    note = either.store.folder("active") / path
    note.parent.mkdir(parents=True)
    note.write_text("Tag it first.")
    either.forget("release")
    assert history.restore(either, "release").memory.path == str(note)


def test_a_deleted_note_returns_to_its_folder(either):
    note = either.store.folder("active") / "howto/release.md"
    note.parent.mkdir()
    note.write_text("Tag it first.")
    either.update("release", pinned=True)
    note.unlink()
    either.commit_pending()
    assert history.restore(either, "release").memory.path == str(note)


def test_namesakes_in_two_folders_both_return(brain):
    brain.initialize()
    notes = [brain.store.folder("active") / folder / "setup.md" for folder in ("api", "web-app")]
    for note in notes:
        note.parent.mkdir()
        note.write_text(f"Set up {note.parent.name}.")
    for name in ("web-app-setup", "setup"):
        brain.forget(name)
        history.restore(brain, name)
        assert sorted(memory.path for memory in brain.memories()) == list(map(str, notes))
