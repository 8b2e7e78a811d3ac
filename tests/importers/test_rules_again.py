"""Importing a rule file again, after it or its memories have changed."""

import pytest
from brain.learn.review import approve

from brain.importers.rules.finding import project_sources
from brain.importers.rules.saving import import_rules, not_yet_imported
from brain.memory.model import Guard
from brain.service import Brain, modes
from support.commands import git

PACKAGES = "## Packages\n\nNever use npm, as it writes a second lock file.\n"
QUEUE = "## Queue\n\nOrders pass through one queue, which a single worker drains.\n"


@pytest.fixture
def again(brain, project):
    def write_and_import(*sections, name="CLAUDE.md"):
        (project / name).write_text("\n".join(sections))
        return import_rules(brain, project_sources(brain.workspace))

    write_and_import(PACKAGES, QUEUE)
    return write_and_import


def names(brain):
    return sorted(memory.name for memory in brain.memories())


def test_nothing_changes_when_sections_only_change_places(brain, again):
    head = git(brain.store.root, "rev-parse", "HEAD")
    assert again(QUEUE, PACKAGES).unchanged == 2
    assert git(brain.store.root, "rev-parse", "HEAD") == head
    assert not not_yet_imported(brain)


def test_an_update_keeps_what_the_user_set(brain, again):
    mine = {"pinned": True, "guard": Guard("^npm"), "kind": "decision", "description": "Mine"}
    brain.update("packages", anchors=("package.json",), **mine)
    (memory,) = again("## Packages\n\nNever use yarn.\n", QUEUE).updated
    assert memory.content.endswith("Never use yarn.")
    assert memory == memory._replace(anchors=("package.json",), **mine)


def test_a_change_on_both_sides_waits_for_review(brain, again):
    brain.update("packages", content="My own words.")
    changed = PACKAGES.replace("npm", "yarn")
    (proposal,) = again(changed, QUEUE).created
    assert (proposal.status, proposal.replaces) == ("inbox", "packages")
    assert brain.get("packages").content == "My own words."
    assert again(changed, QUEUE).unchanged == 2
    approve(brain, proposal.name)
    assert again(changed, QUEUE).unchanged == 2
    assert names(brain) == ["packages", "queue"]


def test_the_forgotten_stays_forgotten_even_when_edited_and_renamed(brain, again):
    brain.forget("queue")
    again(PACKAGES, QUEUE.replace("## Queue", "## Orders") + "It is quick.\n")
    assert names(brain) == ["packages"]


def test_a_renamed_section_is_the_same_memory(brain, again):
    (memory,) = again(PACKAGES, QUEUE.replace("## Queue", "## Orders")).updated
    assert (memory.name, memory.content.split("\n")[0]) == ("queue", "## Orders")
    assert names(brain) == ["packages", "queue"]


def test_a_removed_section_is_archived_until_it_comes_back(brain, again):
    assert [memory.name for memory in again(PACKAGES).removed] == ["queue"]
    assert names(brain) == ["packages"]
    again(PACKAGES, QUEUE)
    assert names(brain) == ["packages", "queue"]


def test_a_removed_section_stays_once_restored_or_edited(brain, again):
    brain.update("packages", content="My own words.")
    assert [memory.name for memory in again("").kept] == ["packages"]
    brain.unarchive("queue")
    again("")
    assert names(brain) == ["packages", "queue"]


def test_a_removed_section_that_was_restored_and_then_forgotten_stays_forgotten(brain, again):
    again(PACKAGES)
    brain.unarchive("queue")
    again(PACKAGES)
    brain.forget("queue")
    again(PACKAGES, QUEUE)
    assert names(brain) == ["packages"]


def test_a_section_that_moves_to_another_file_is_the_same_memory(brain, again, project):
    (project / "CLAUDE.md").write_text(PACKAGES)
    report = again(QUEUE, name="AGENTS.md")
    assert (report.created, report.removed) == ([], [])
    (project / "CLAUDE.md").unlink()
    assert not again(PACKAGES, name=".cursorrules").created
    assert brain.get("packages").imported_from.startswith(".cursorrules#")


def test_a_copy_in_another_file_is_imported_once(brain, again):
    again(PACKAGES, QUEUE, name="AGENTS.md")
    assert names(brain) == ["packages", "queue"]
    assert not again(PACKAGES).removed


def test_a_file_that_cannot_be_read_removes_nothing(brain, again):
    (problem,) = again("<!-- brain:begin -->").problems
    assert problem.blocking
    assert names(brain) == ["packages", "queue"]


@pytest.mark.parametrize("name", ["CLAUDE.local.md", ".cursorrules"])
def test_a_private_file_never_reaches_the_team_unreviewed(project, name):
    (project / ".gitignore").write_text(".cursorrules\n")
    modes.make_team(project)
    with Brain.open(project) as brain:

        def write_and_import(text):
            (project / name).write_text(f"## Sandbox\n\n{text}\n")
            return import_rules(brain, project_sources(brain.workspace)).created

        assert write_and_import("Mine is called walrus.")[0].status == "inbox"
        assert "walrus" not in git(project, "log", "-p")
        approve(brain, "sandbox")
        assert "walrus" in git(project, "log", "-p")
        assert write_and_import("Mine is called narwhal.")[0].replaces == "sandbox"
        assert "narwhal" not in git(project, "log", "-p")
