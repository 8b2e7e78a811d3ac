"""Per-user state follows a project when its folder moves, and is not shared with a copy."""

import shutil

import pytest

from brain.learn import saving
from brain.memory.model import Memory
from brain.service import Brain
from brain.tasks.queue import Queue
from support.commands import git, run, run_json, subjects
from support.hooks import Claude
from support.teams import install_hook


def budget(folder):
    return run("config", "get", "context_budget", cwd=folder).stdout.strip()


def names(folder):
    return {row["name"] for row in run_json("list", cwd=folder)["results"]}


def rename(folder):
    return folder.rename(folder.with_name("renamed"))


def move_to_another_disk(folder):
    target = shutil.copytree(folder, folder.parent / "disk" / folder.name)
    shutil.rmtree(folder)
    return target


@pytest.fixture
def used(project, tmp_path, monkeypatch):
    run("add", "The port is 5433", "--name", "port")
    run("config", "set", "context_budget", "2500")
    monkeypatch.chdir(tmp_path)
    return project


@pytest.mark.parametrize("move", [rename, move_to_another_disk])
def test_state_follows_a_move(project, team, tmp_path, monkeypatch, move):
    monkeypatch.chdir(tmp_path)
    team.workspace.settings.choose("context_budget", "2500")
    hook = install_hook(project, "pre-commit", "exit 1")
    team.create(Memory("port", "The port is 5433"))
    hook.unlink()
    team.consult("port")
    saving.create_as_agent(team, Memory("lesson", "Use pnpm"))
    with Queue() as queue:
        queue.submit(queue.projects.allow(project), why="Why", what="What", done="Done")
    team.close()

    moved = move(project)
    git(moved, "clean", "-fdx", ".brain/inbox")

    with Queue() as queue:
        assert queue.projects.at(moved).is_allowed
        assert [task.folder for task in queue.tasks(moved)] == [moved]
    with Brain.open(moved) as brain:
        assert brain.workspace.settings.text("context_budget") == "2500"
        assert brain.workspace.activity.usage()["port"].opened == 1
        brain.commit_pending()
    assert subjects(moved)[0] == "create: port"
    run("restore", "lesson", cwd=moved)


def test_an_outside_stores_guards_hold_after_a_rename(project, tmp_path):
    outside = {"MCP_BRAIN_DIR": str(tmp_path / "shared")}
    run("add", "Install packages with pnpm, never npm", "--kind", "dont", env=outside)
    moved = rename(project)
    command = {"tool_name": "Bash", "tool_input": {"command": "npm install"}}
    answer = Claude(moved).send("PreToolUse", **command)
    assert answer["hookSpecificOutput"]["permissionDecision"] == "deny"


def test_wiring_is_taken_out_whole_after_a_rename(project):
    run("init", "--agents", "cursor")
    moved = rename(project)
    run("uninstall", cwd=moved)
    assert not (moved / ".cursor").exists()


@pytest.mark.parametrize("where", ["no git", "a package of a monorepo"])
def test_a_project_that_is_no_whole_checkout_can_be_renamed(project, tmp_path, where):
    folder = (tmp_path if where == "no git" else project) / "web"
    (folder / ".brain").mkdir(parents=True)
    run("add", "A note", cwd=folder)
    run("config", "set", "context_budget", "2500", cwd=folder)
    assert budget(rename(folder)) == "2500"


def test_a_copy_starts_afresh(used, tmp_path):
    copy = shutil.copytree(used, tmp_path / "copy")
    assert (budget(copy), budget(used)) == ("4000", "2500")
    run("config", "set", "context_budget", "3000", cwd=copy)
    assert (budget(copy), budget(used)) == ("3000", "2500")


def test_the_original_keeps_its_state_though_its_copy_is_opened_first(used, tmp_path):
    copy = shutil.copytree(used, tmp_path / "copy")
    moved = rename(used)
    budget(copy)
    assert (budget(moved), budget(copy)) == ("2500", "4000")


def test_another_project_at_the_old_path_gets_nothing(used):
    moved = rename(used)
    git(used.parent, "init", used)
    assert (budget(used), budget(moved), budget(used)) == ("4000", "2500", "4000")


def test_a_fresh_clone_in_the_same_place_keeps_the_settings(used, tmp_path):
    git(tmp_path, "clone", "--bare", used, "origin.git")
    git(used, "remote", "add", "origin", tmp_path / "origin.git")
    run("add", "Another", cwd=used)
    moved = rename(used)
    git(tmp_path, "clone", "origin.git", used)
    assert (budget(used), budget(moved)) == ("2500", "2500")


@pytest.mark.parametrize("mode", ["own", "team"])
@pytest.mark.parametrize("cleaned", ["before the copy is used", "after"])
def test_each_copy_gets_its_own_notes_back(project, tmp_path, mode, cleaned):
    run("init", *(["--team"] if mode == "team" else []))
    run("config", "set", "team_commits", "manual")
    run("add", "Both", cwd=project)
    copy = shutil.copytree(project, tmp_path / "copy")
    run("add", "First", cwd=project)
    steps = [lambda: git(project, "clean", "-ffdx"), lambda: run("add", "Second", cwd=copy)]
    for step in reversed(steps) if cleaned == "after" else steps:
        step()
    git(copy, "clean", "-ffdx")

    for folder in (project, copy):
        run("init", "--yes", cwd=folder)
    assert (names(project), names(copy)) == ({"both", "first"}, {"both", "second"})


def test_a_cleaned_store_comes_back_after_a_rename(used):
    moved = rename(used)
    git(moved, "clean", "-ffdx")
    run("init", "--yes", cwd=moved)
    assert names(moved) == {"port"}


def test_a_project_without_a_store_is_left_unmarked(used, tmp_path):
    git(tmp_path, "init", "other")
    before = sorted((tmp_path / "other").rglob("*"))
    Claude(tmp_path / "other").send("SessionStart", source="startup")
    assert sorted((tmp_path / "other").rglob("*")) == before
