"""A team's commits obey the project's git hooks, which never get at the user's own work."""

import os
import subprocess
import sys

import psutil
import pytest

from brain.frontends.worker import drain
from brain.memory.model import Memory
from support.commands import eventually, git, run, subjects
from support.teams import files_of_last_commit, install_hook, status, users_work

pytestmark = pytest.mark.skipif(os.name == "nt", reason="these hooks are POSIX scripts")

PORT = Memory("port", "The port is 5433")


@pytest.fixture
def work(project, team):
    """The user is in the middle of something."""
    (project / "staged.py").write_text("staged\n")
    git(project, "add", "staged.py")
    (project / "app.py").write_text("unstaged\n")
    (project / "untracked.py").write_text("untracked\n")


def use_pre_commit(project, entry):
    config = f"""\
repos:
  - repo: local
    hooks:
      - {{id: check, name: check, language: system, entry: "{entry}"}}
"""
    (project / ".pre-commit-config.yaml").write_text(config)
    git(project, "add", ".pre-commit-config.yaml")
    git(project, "commit", "-m", "Use pre-commit", "--", ".pre-commit-config.yaml")
    subprocess.run([sys.executable, "-m", "pre_commit", "install"], check=True, capture_output=True)


def test_a_slow_pre_commit_is_waited_for_in_the_background(
    project, team, work, tmp_path, monkeypatch
):
    script = f"echo >> {tmp_path}/runs; until [ -e {tmp_path}/go ]; do sleep .1; done"
    use_pre_commit(project, install_hook(tmp_path, "./slow", script))
    monkeypatch.setattr("brain.store.git.hooks._PATIENCE_SECONDS", 0.1)
    before, index = users_work(project), (project / ".git/index").read_bytes()
    try:
        assert "hooks are still running" in team.create(PORT).warning
        eventually((tmp_path / "runs").exists)
        assert "hooks are still running" in team.create(Memory("next", "Next")).warning
        assert (users_work(project), (project / ".git/index").read_bytes()) == (before, index)
    finally:
        (tmp_path / "go").touch()
    drain()

    assert subjects(project)[:2] == ["create: next", "create: port"]
    assert (tmp_path / "runs").read_text() == "\n\n"  # Neither was stopped and started again.
    assert users_work(project) == before


def test_a_hook_outlives_a_killed_save(project, team, work, tmp_path):
    waiting = f"touch {tmp_path}/began; until [ -e {tmp_path}/go ]; do sleep .1; done"
    install_hook(project, "pre-commit", f"{waiting}; echo still here; touch {tmp_path}/ended")
    with psutil.Popen(["brain", "add", "Killed"], start_new_session=True) as save:
        try:
            eventually((tmp_path / "began").exists)
            os.killpg(save.pid, 9)
        finally:
            (tmp_path / "go").touch()
    eventually((tmp_path / "ended").exists)
    run("list")
    drain()
    assert subjects(project)[0] == "create: killed"


def test_a_refusal_by_pre_commit_is_honoured_and_holds_up_no_other_note(project, team, work):
    use_pre_commit(project, "sh -c '! grep -H TODO $0'")
    warning = team.create(Memory("draft", "TODO: decide")).warning
    team.create(PORT)

    assert "a git hook refused" in warning and "TODO: decide" in warning
    assert subjects(project)[:2] == ["create: port", "Use pre-commit"]
    assert "?? .brain/knowledge/draft.md" in status(project)
    assert "pending commits: 1 (a git hook refused" in run("doctor").stdout


def test_what_a_fixer_changes_is_committed(project, team, work):
    use_pre_commit(project, "sed -i s/colour/color/")
    assert "has reformatted it" in team.create(Memory("red", "The colour is red")).warning
    assert team.get("red").description == "The color is red"
    assert "color" in git(project, "show", "HEAD:.brain/knowledge/red.md")
    assert not [line for line in status(project) if ".brain" in line]


DESTRUCTIVE = [
    "git stash --include-untracked --quiet",
    "git reset --hard --quiet; git clean -fdxq",
    "echo generated > app.py; echo new > new.py; git add --all",
    'cd "$(dirname "$0")/../.."; rm -f *.py; git checkout --quiet -- .',
]


@pytest.mark.parametrize("script", DESTRUCTIVE)
@pytest.mark.parametrize("folder", [".git/hooks", "tools/hooks"])
def test_no_hook_reaches_the_users_work(project, team, work, tmp_path, folder, script):
    git(project, "config", "core.hooksPath", os.devnull)
    for name in ("pre-commit", "commit-msg", "post-commit", "post-index-change"):
        install_hook(project, f"{folder}/{name}", f"touch {tmp_path}/{name}\n{script}")
    if not folder.startswith(".git"):
        git(project, "add", folder)
        git(project, "commit", "-m", "Add hooks", folder)
    before = users_work(project)
    git(project, "config", "core.hooksPath", folder)

    assert team.create(PORT).warning == ""

    assert sorted(path.name for path in tmp_path.glob("*-*")) == ["commit-msg", "pre-commit"]
    git(project, "config", "core.hooksPath", os.devnull)
    assert users_work(project) == before
    assert files_of_last_commit(project) == [".brain/knowledge/port.md"]
    assert team.get("port").description == PORT.description


def test_hooks_see_the_branch_the_note_and_the_projects_tools(project, team):
    """Laid out as husky does it: an ignored folder of starters, and tools in node_modules."""
    (project / ".gitignore").write_text("node_modules/\n.husky/_/\n")
    install_hook(project, ".husky/_/commit-msg", 'sh "$(dirname "$0")/../commit-msg" "$@"')
    install_hook(project, ".husky/commit-msg", 'node_modules/.bin/ticket "$1"')
    stamp = "$(git branch --show-current) $(git config my.team) $(git diff --cached --name-only)"
    install_hook(project, "node_modules/.bin/ticket", f'echo "\n{stamp}" >> "$1"')
    git(project, "config", "core.hooksPath", ".husky/_")
    git(project, "config", "my.team", "payments")
    git(project, "checkout", "-b", "PAY-12")

    assert team.create(PORT).warning == ""
    body = git(project, "log", "-1", "--format=%b").strip()
    assert body == "PAY-12 payments .brain/knowledge/port.md"


def test_the_users_own_commit_is_not_overtaken(project, team, work, tmp_path, monkeypatch):
    waiting = f"touch {tmp_path}/began; until [ -e {tmp_path}/typed ]; do sleep .1; done"
    monkeypatch.setenv("GIT_EDITOR", f"{waiting}; echo Mine >")
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    with psutil.Popen(["git", *identity, "commit", "--quiet"]) as users_commit:
        try:
            eventually((tmp_path / "began").exists)
            assert "another commit is being made" in team.create(PORT).warning
        finally:
            (tmp_path / "typed").touch()
    team.commit_pending(in_background=True)
    assert (users_commit.returncode, subjects(project)[:2]) == (0, ["create: port", "Mine"])


def test_a_hook_runs_on_a_branch_with_no_commit(project):
    install_hook(project, "commit-msg", 'echo "\nChecked" >> "$1"')
    run("init", "--team", "--yes")
    assert git(project, "log", "--format=%s|%b").strip() == "init: team memory|Checked"
