"""What becomes of a memory that two machines changed."""

import shutil

import pytest
from brain.learn.review import approve
from brain.service.history import history

from brain.memory.merge import merge
from brain.memory.model import Guard
from support.hooks import Claude
from support.machines import settle


def is_denied(machine, command):
    answer = Claude(machine.folder).send(
        "PreToolUse", tool_name="Bash", tool_input={"command": command}
    )
    return (answer or {}).get("hookSpecificOutput", {}).get("permissionDecision") == "deny"


def test_edits_and_deletions_arrive_with_no_duplicate_and_no_revival(pair):
    desk, laptop = pair
    desk.save("forgotten", "walrus")
    desk.save("deleted", "narwhal")
    settle(desk, laptop)
    for machine in pair:
        assert machine.found("walrus") == ["forgotten"]  # Both indexes are warm now.

    desk.brain.update("deploy", content="canary")
    desk.brain.forget("forgotten")
    (desk.root / "knowledge/deleted.md").unlink()
    laptop.save("added", "pelican")

    for _ in range(2):
        settle(desk, laptop)
        for machine in pair:
            machine.brain.refresh(thorough=True)
            assert machine.names() == ["added", "deploy"]
            assert machine.found("canary") == ["deploy"]
            assert machine.found("pelican") == ["added"]
            assert machine.found("walrus narwhal ship") == []


def test_the_header_merges_by_key_and_the_body_by_line(pair):
    desk, laptop = pair
    desk.brain.update(
        "deploy", kind="decision", tags=("ops", "ci"), content="BUILD\n\ntest\n\nship"
    )
    laptop.brain.update(
        "deploy", description="リリース", tags=("ops", "old", "cd"), content="build\n\ntest\n\nSHIP"
    )

    settle(desk, laptop)

    [memory] = laptop.brain.memories()
    assert (memory.kind, memory.description) == ("decision", "リリース")
    assert (memory.tags, memory.content) == (("ops", "ci", "cd"), "BUILD\n\ntest\n\nSHIP")
    assert history(laptop.brain, "deploy")[0].text == laptop.files()["knowledge/deploy.md"]


def test_unknown_keys_and_comments_of_both_sides_survive():
    base = "---\nowner: ana\nkind: log\n---\n\ntext\n"
    first = base.replace("ana", "bo  # on call")
    second = base.replace("kind: log", "# checked\nkind: log\ncssclass: wide")

    text, rival = merge(base, first, second, lambda _base, one, _other: one)

    assert rival is None
    assert {"owner: bo  # on call", "# checked", "cssclass: wide"} <= set(text.splitlines())


def test_colliding_edits_both_survive_until_a_person_chooses(pair):
    desk, laptop = pair
    desk.brain.update("deploy", content="ship on Monday")
    laptop.brain.update("deploy", content="ship on Friday")
    desk.sync()

    [path] = laptop.sync().conflicts
    settle(desk, laptop)

    assert desk.found("Monday") == ["deploy"]
    copy = desk.brain.get(*desk.found("Friday"))
    assert (path, copy.replaces) == (f"inbox/{copy.name}.md", "deploy")
    approve(desk.brain, copy.name)
    settle(desk, laptop)
    assert [(m.name, m.content) for m in laptop.brain.memories()] == [("deploy", "ship on Friday")]


@pytest.mark.parametrize("theirs", [None, Guard(command="^yarn", level="block")])
def test_a_conflict_lifts_no_guard(pair, theirs):
    desk, laptop = pair
    desk.save("tools", "not yarn", guard=theirs)
    laptop.save("tools", "not npm", guard=Guard(command="^npm", level="block"))

    settle(desk, laptop)

    assert len(desk.names()) == 3
    assert is_denied(desk, "npm install")
    assert is_denied(desk, "yarn add x") == bool(theirs)


@pytest.mark.parametrize("order", [1, -1])
def test_an_edit_outlives_forgetting(pair, order):
    desk, laptop = pair
    desk.brain.forget("deploy")
    laptop.brain.update("deploy", content="still needed")

    settle(*pair[::order])

    assert desk.found("needed") == ["deploy"]
    assert "archive/deploy.md" not in desk.files()


def test_an_edit_follows_a_rename(pair):
    desk, laptop = pair
    desk.brain.rename("deploy", "release")
    laptop.brain.update("deploy", content="canary first")

    settle(desk, laptop)

    assert [(m.name, m.content) for m in desk.brain.memories()] == [("release", "canary first")]


def test_an_old_copy_that_joins_revives_nothing(pair, machine):
    desk, _ = pair
    spare = machine("spare")
    shutil.copytree(desk.root / "knowledge", spare.root / "knowledge")
    desk.brain.forget("deploy")
    desk.sync()

    assert spare.join().conflicts == []
    assert spare.names() == []
