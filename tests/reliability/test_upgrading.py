"""Going on from what the release of format 1 really leaves behind."""

import shutil

import pytest

from brain.frontends.worker import drain
from support.commands import git, run, run_json, subjects
from support.released import run_released
from support.teams import install_hook


def names(folder):
    return {row["name"] for row in run_json("list", cwd=folder)["results"]}


@pytest.mark.parametrize("renamed", ["before the upgrade", "after the upgrade"])
def test_a_teams_settings_and_waiting_commit_survive_a_rename(project, home, monkeypatch, renamed):
    run_released("init", "--team", "--yes")
    run_released("config", "set", "team_commit_prefix", "docs:")
    hook = install_hook(project, "pre-commit", "exit 1")
    assert "committed later" in run_released("add", "Port").stderr
    hook.unlink()
    assert not (home / "brain/history.db").exists()  # It really was the old release.
    if renamed == "after the upgrade":
        run("list")
    monkeypatch.chdir(project.parent)
    moved = project.rename(project.with_name("renamed"))

    run("sync", cwd=moved)
    assert subjects(moved)[0] == "docs: create: port"


def test_what_git_cleaned_away_before_the_upgrade_is_restored(project):
    run_released("init", "--team", "--yes")
    run_released("config", "set", "team_commits", "manual")
    run_released("add", "Port", "--body", "It is 5433.")
    git(project, "clean", "-fd")

    assert "vanished from the store: port" in run("list").stderr
    run("restore", "port")
    assert run_json("show", "port")["content"] == "It is 5433."


def test_copies_that_shared_a_mirror_get_one_each(project, tmp_path):
    run_released("add", "Both")
    copy = shutil.copytree(project, tmp_path / "copy")
    run_released("add", "First")
    run("add", "Second", cwd=copy)
    for folder in (project, copy):
        git(folder, "clean", "-ffdx")
        run("init", "--yes", cwd=folder)
    assert (names(project), names(copy)) == ({"both", "first"}, {"both", "second"})


def test_a_remote_that_was_in_use_needs_no_new_consent(project, tmp_path):
    git(tmp_path, "init", "--bare", "-b", "main", "remote.git")
    run_released("sync", tmp_path / "remote.git")
    run("add", "Port")
    drain()
    assert subjects(tmp_path / "remote.git")[0] == "create: port"


def test_a_purge_before_the_upgrade_is_not_undone(project, tmp_path):
    git(tmp_path, "init", "--bare", "-b", "main", "remote.git")
    run_released("add", "Leak")
    run_released("sync", tmp_path / "remote.git")
    git(tmp_path / "remote.git", "update-ref", "HEAD", "HEAD~")
    assert "which removed leak" in run("sync", status=1).stderr
