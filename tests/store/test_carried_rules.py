"""In a team, a rule that I saved holds for me on every branch until it is merged or forgotten."""

import pytest

from brain.api import changing, reviewing
from brain.errors import InvalidInputError
from brain.memory.model import Guard, Memory
from brain.recall.briefing import briefing
from brain.recall.snapshot import Snapshot
from brain.service import Brain
from support.commands import git, run
from support.hooks import Claude
from support.teams import status

RULE = Memory("no-npm", "Never use npm", kind="dont", guard=Guard(command="^npm "))
FILE = ".brain/knowledge/no-npm.md"


@pytest.fixture
def approved(project, team):
    """Approved on `feature`. The branches `main` and `other` lack it."""
    git(project, "branch", "other")
    git(project, "switch", "-c", "feature")
    team.create(RULE._replace(status="inbox"))
    reviewing.approve(team, RULE.name)
    return team


def rules(brain):
    return [memory.description for memory in brain.memories()]


def test_it_is_told_listed_and_enforced_on_a_branch_that_lacks_it(project, approved):
    assert rules(approved) == ["Never use npm"]
    git(project, "switch", "other")
    snapshot = Snapshot(approved.workspace)
    snapshot.catch_up()  # As a hook does.
    assert briefing(snapshot).text.count("Never use npm") == 1
    call = {"tool_name": "Bash", "tool_input": {"command": "npm install"}}
    answer = Claude(project).send("PreToolUse", **call)
    assert answer["hookSpecificOutput"]["permissionDecision"] == "deny"
    for command in (["list"], ["show", "no-npm"], ["rules"], ["search", "npm"]):
        assert "Never use npm" in run(*command).stdout
    run("history", "no-npm")
    assert status(project) == []
    assert not (project / FILE).exists()


def test_it_holds_in_another_worktree_and_can_be_forgotten_there(project, approved, tmp_path):
    git(project, "worktree", "add", tmp_path / "other", "other")
    with Brain.open(tmp_path / "other") as there:
        assert rules(there) == ["Never use npm"]
        assert "branch feature" in there.forget("no-npm").warning
        assert rules(there) == []
    assert status(tmp_path / "other") == []
    git(project, "switch", "main")
    assert rules(approved) == []


@pytest.mark.parametrize("merge", ["--ff-only", "--no-ff", "--squash"])
def test_once_it_is_merged_a_teammates_removal_wins(project, approved, merge):
    git(project, "switch", "main")
    git(project, "merge", merge, "feature")
    git(project, "commit", "--allow-empty", "-m", "merged")
    git(project, "rm", FILE)
    git(project, "commit", "-m", "npm is fine")
    assert rules(approved) == []


def test_a_rule_saved_on_the_default_branch_is_carried_until_it_is_pushed(project, team, tmp_path):
    git(project, "init", "--bare", tmp_path / "origin")
    git(project, "remote", "add", "origin", tmp_path / "origin")
    git(project, "push", "origin", "main")
    git(project, "branch", "other")
    team.create(RULE)
    git(project, "switch", "other")
    assert rules(team) == ["Never use npm"]
    git(project, "push", "origin", "main")
    assert rules(team) == []


def test_my_change_to_a_merged_rule_holds_where_the_older_text_stands(project, approved):
    git(project, "branch", "-f", "main")
    approved.update("no-npm", description="Never use npm or yarn")
    git(project, "switch", "main")
    assert rules(approved) == ["Never use npm or yarn"]
    assert status(project) == []
    approved.forget("no-npm")
    assert rules(approved) == []
    assert status(project) == []


def test_the_copy_follows_what_is_done_by_hand_on_its_branch(project, approved):
    note = project / FILE
    note.write_text(note.read_text().replace("Never use npm", "Never use yarn"))
    git(project, "commit", "-am", "reword")
    git(project, "switch", "other")
    assert rules(approved) == ["Never use yarn"]
    git(project, "switch", "feature")
    note.unlink()
    assert rules(approved) == []


def test_a_read_in_the_middle_of_a_checkout_does_not_end_it(project, approved):
    (project / ".git/index.lock").touch()
    (project / FILE).unlink()
    assert rules(approved) == ["Never use npm"]


def test_an_edit_elsewhere_touches_no_file_and_reaches_its_branch_with_the_next(project, approved):
    git(project, "switch", "other")
    assert "branch feature" in approved.update("no-npm", description="Never use yarn").warning
    with pytest.raises(InvalidInputError, match="rename it on feature"):
        approved.rename("no-npm", "no-yarn")
    assert changing.forget(approved, "no-npm", by="agent").memory.proposes == "forget"
    assert status(project) == []
    git(project, "switch", "feature")
    assert approved.get("no-npm").description == "Never use yarn"
    assert approved.update("no-npm", pinned=True).memory.path == str(project / FILE)
    assert "Never use yarn" in git(project, "show", f"HEAD:{FILE}")
