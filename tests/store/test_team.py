import shutil

import pytest

from brain.frontends.worker import drain
from brain.learn import review, saving
from brain.memory.model import Memory
from brain.service import Brain, history, modes
from support.commands import git, run, run_json, subjects
from support.teams import files_of_last_commit, status


def test_init_commits_the_scaffold_once_and_hides_what_is_private(project):
    for _ in range(2):
        run("init", "--team", "--yes")
    assert subjects(project) == ["init: team memory"]
    assert (project / ".brain/owner-profile.md").exists()
    assert not (project / ".brain/.git").exists()
    assert status(project) == []


def test_a_commit_takes_none_of_the_users_work(project, team):
    (project / "app.py").write_text("staged\n")
    git(project, "add", "app.py")
    (project / "app.py").write_text("unstaged\n")
    (project / ".brain/knowledge/draft.md").write_text("Half a thought")
    before = status(project)

    team.create(Memory("port", "The port is 5433"))
    team.commit_pending()

    assert files_of_last_commit(project) == [".brain/knowledge/port.md"]
    assert status(project) == before
    assert git(project, "show", ":app.py") == "staged\n"


def start_merge(project):
    git(project, "checkout", "-b", "other")
    git(project, "commit", "--allow-empty", "-m", "other")
    git(project, "checkout", "main")
    git(project, "merge", "--no-ff", "--no-commit", "other")
    return lambda: git(project, "commit", "-m", "merged")


def start_rebase(project):
    git(project, "rebase", "--exec", "false", "HEAD~", check=False)
    return lambda: git(project, "rebase", "--continue")


def start_bisect(project):
    git(project, "bisect", "start")
    return lambda: git(project, "bisect", "reset")


def detach(project):
    git(project, "checkout", "--detach")
    return lambda: git(project, "checkout", "main")


def hold_the_index(project):
    (project / ".git/index.lock").touch()
    return (project / ".git/index.lock").unlink


def refuse_by_hook(project):
    hook = project / ".git/hooks/pre-commit"
    hook.write_text("#!/bin/sh\nexit 1\n")
    hook.chmod(0o755)
    return hook.unlink


@pytest.mark.parametrize(
    "obstruct", [start_merge, start_rebase, start_bisect, detach, hold_the_index, refuse_by_hook]
)
def test_a_commit_waits_while_it_must(project, team, obstruct):
    clear = obstruct(project)
    head = git(project, "rev-parse", "HEAD")

    saved = team.create(Memory("port", "The port is 5433"))

    assert "committed later" in saved.warning
    assert git(project, "rev-parse", "HEAD") == head
    assert status(project) == ["?? .brain/knowledge/port.md"]
    clear()
    team.commit_pending()
    assert subjects(project)[0] == "create: port"
    assert status(project) == []


def test_the_next_command_has_a_waiting_commit_made(project, team):
    finish = start_merge(project)
    team.create(Memory("port", "The port is 5433"))
    finish()
    run("list")
    drain()
    assert subjects(project)[:2] == ["create: port", "merged"]


def test_a_hook_that_wants_a_kind_of_subject_can_be_satisfied(project, team):
    hook = project / ".git/hooks/commit-msg"
    hook.write_text('#!/bin/sh\ngrep -q "^docs: " "$1"\n')
    hook.chmod(0o755)
    assert "committed later" in team.create(Memory("port", "The port is 5433")).warning
    team.workspace.settings.choose("team_commit_prefix", "docs:")
    team.commit_pending()
    assert subjects(project)[0] == "docs: create: port"


@pytest.mark.parametrize("rules", [".gitignore", "../everywhere"])
def test_a_store_that_git_ignores_stays_as_it_was(project, brain, rules):
    brain.create(Memory("port", "The port is 5433"))
    git(project, "config", "core.excludesFile", project.parent / "everywhere")
    (project / rules).write_text("*.log\n.brain/\n")
    assert "remove line 2 of" in run("init", "--team", "--yes", status=1).stderr
    assert subjects(project / ".brain")[0] == "create: port"
    assert "/.brain/" in (project / ".git/info/exclude").read_text()


def test_a_hook_that_formats_a_memory_leaves_nothing_staged(project, team):
    hook = project / ".git/hooks/pre-commit"
    hook.write_text('#!/bin/sh\nf=$(git diff --cached --name-only); echo >> "$f"; git add "$f"\n')
    hook.chmod(0o755)
    team.create(Memory("port", "The port is 5433"))
    assert (subjects(project)[0], status(project)) == ("create: port", [])


def test_an_own_store_that_was_cleaned_away_can_come_back_as_a_teams(project, brain):
    brain.create(Memory("port", "The port is 5433"))
    git(project, "clean", "-ffdx")
    run("init", "--team", "--yes")
    assert (subjects(project), names()) == (["init: team memory"], {"port"})


def test_committing_can_be_left_to_the_user(project, team):
    team.workspace.settings.choose("team_commits", "manual")
    assert team.create(Memory("port", "The port is 5433")).warning == ""
    team.commit_pending()
    assert status(project) == ["?? .brain/knowledge/port.md"]


def test_nothing_that_an_agent_does_reaches_git_unapproved(project, team):
    team.create(Memory("deploy", "Deploy on Tuesdays", "Run make deploy."))
    team.create(Memory("old", "Use Jenkins"))
    head = git(project, "rev-parse", "HEAD")

    saving.create_as_agent(team, Memory("port", "The port is 5433"))
    saving.create_as_agent(team, Memory("junk", "Something unwise"))
    saving.update_as_agent(team, "deploy", description="Deploy on Mondays")
    review.record_outcome(team, "deploy", False, "needs the VPN")
    saving.forget_as_agent(team, "old")
    team.forget("junk")

    assert (git(project, "rev-parse", "HEAD"), status(project)) == (head, [])
    assert team.get("junk", archived=True).status == "archived"
    for name in ("port", "deploy-proposal", "old-proposal"):
        review.approve(team, name)
    assert subjects(project)[:3] == ["forget: old", "update: deploy", "approve: port"]
    assert team.get("deploy").description == "Deploy on Mondays"
    assert "needs the VPN" in team.get("deploy").content
    assert [version.version for version in history.history(team, "deploy")] == [2, 1]
    assert status(project) == []


def test_switching_branches_switches_memories_and_keeps_the_mode(project, team):
    team.create(Memory("port", "The port is 5433"))
    saving.create_as_agent(team, Memory("lesson", "Use pnpm"))

    git(project, "checkout", "-b", "before-brain", "HEAD~2")
    assert [memory.name for memory in team.memories()] == ["lesson"]
    assert status(project) == []
    team.create(Memory("elsewhere", "Only on this branch"))
    assert files_of_last_commit(project) == [".brain/knowledge/elsewhere.md"]

    git(project, "checkout", "main")
    assert {memory.name for memory in team.memories()} == {"port", "lesson"}


def test_a_folder_that_was_committed_by_hand_is_a_teams(project, brain):
    (project / ".brain/knowledge").mkdir(parents=True)
    (project / ".brain/knowledge/port.md").write_text("The port is 5433")
    git(project, "add", ".")
    git(project, "commit", "-m", "notes")
    assert saving.create_as_agent(brain, Memory("x", "A lesson")).memory.status == "inbox"
    assert not (project / ".brain/.git").exists()


@pytest.mark.parametrize("mode", ["own", "team", "team, on an older branch"])
def test_memories_outlive_a_worktree(project, tmp_path, mode):
    git(project, "commit", "--allow-empty", "-m", "start")
    if mode != "own":
        modes.make_team(project)
    worktree = tmp_path / "feature"
    git(
        project,
        "worktree",
        "add",
        "-b",
        "feature",
        worktree,
        "HEAD~" if "older" in mode else "HEAD",
    )
    (worktree / "src").mkdir()
    with Brain.open(worktree / "src") as brain:
        brain.create(Memory("saved", "A person saved this"))
        brain.create(Memory("learned", "This was learned", status="inbox"))
        brain.create(Memory("mine", "I like tabs", personal=True))
        assert len(brain.memories()) == 3
    git(project, "worktree", "remove", worktree)

    if mode != "own":
        assert ".brain/knowledge/saved.md" in git(project, "ls-tree", "-r", "feature")
    with Brain.open(project) as brain:
        survivors = {"learned", "mine"} | ({"saved"} if mode == "own" else set())
        assert {memory.name for memory in brain.memories()} == survivors


def test_a_submodule_and_a_monorepos_package_find_their_own_store(project, tmp_path):
    library = tmp_path / "library"
    git(tmp_path, "init", library)
    git(library, "commit", "--allow-empty", "-m", "start")
    git(project, "-c", "protocol.file.allow=always", "submodule", "add", library, "vendor")
    for folder in ("web/.brain", "web/src", "api/src"):
        (project / folder).mkdir(parents=True)

    owners = {"vendor": "vendor", "web/src": "web", "api/src": "."}
    for start, owner in owners.items():
        with Brain.open(project / start) as brain:
            brain.create(Memory("note", "A note"))
        assert (project / owner / ".brain/knowledge/note.md").exists()
    assert status(project / "vendor") == []
    git(project / "vendor", "worktree", "add", tmp_path / "linked")
    with Brain.open(tmp_path / "linked") as brain:
        assert brain.store.root == project / "vendor/.brain"


def test_a_store_moves_to_the_team_and_back(project, brain):
    git(project, "commit", "--allow-empty", "-m", "start")
    brain.create(Memory("port", "The port is 5433"))
    brain.create(Memory("lesson", "Use pnpm", status="inbox"))
    brain.create(Memory("junk", "Something unwise"))
    brain.forget("junk")

    assert "history is kept" in run("move", "--store", "--to", "team").stderr
    notes = [path for path in files_of_last_commit(project) if path.count("/") == 2]
    assert (notes, status(project)) == ([".brain/knowledge/port.md"], [])

    run("move", "--store", "--to", "own")
    git(project, "commit", "-m", "Take the memories out")
    assert (git(project, "ls-files"), status(project), status(project / ".brain")) == ("", [], [])
    assert {memory.name for memory in brain.memories()} == {"port", "lesson"}
    assert (project / ".brain/archive/junk.md").exists()
    assert "copy" not in run("init").stderr


def names():
    return {row["name"] for row in run_json("list")["results"]}


def test_the_inbox_and_the_profile_come_back_after_git_clean(project, team):
    team.store.profile.write_text("Be brief.\n")
    saving.create_as_agent(team, Memory("lesson", "Use pnpm"))
    git(project, "clean", "-fdx")
    # The first save after the loss must not overwrite the copy.
    saving.create_as_agent(team, Memory("later", "Deploy on Tuesdays"))

    assert "`brain init --yes` brings them back" in run("init").stderr
    run("init", "--yes")
    assert names() == {"lesson", "later"}
    assert team.store.profile.read_text() == "Be brief.\n"
    assert status(project) == []


def test_what_was_rejected_or_has_lost_its_name_comes_back_too(project, team):
    saving.create_as_agent(team, Memory("junk", "Something unwise"))
    team.forget("junk")
    saving.create_as_agent(team, Memory("port", "The port is 5433"))
    git(project, "clean", "-fdx")
    saving.create_as_agent(team, Memory("port", "Port the app to Windows"))

    assert "has lost: 2" in run("doctor").stdout
    run("init", "--yes")
    assert status(project) == [] and subjects(project)[0] == "init: team memory"
    assert "has lost" not in run("doctor").stdout
    run("restore", "junk")
    described = {row["description"] for row in run_json("list")["results"]}
    assert described == {"Something unwise", "The port is 5433", "Port the app to Windows"}


def test_a_store_comes_back_with_its_history_in_a_fresh_clone(
    project, brain, tmp_path, monkeypatch
):
    git(project, "commit", "--allow-empty", "-m", "start")
    git(tmp_path, "clone", "--bare", project, "origin.git")
    git(project, "remote", "add", "origin", tmp_path / "origin.git")
    brain.create(Memory("port", "The port is 5432"))
    brain.update("port", description="The port is 5433")
    monkeypatch.chdir(tmp_path)
    shutil.rmtree(project)

    git(tmp_path, "init", "unrelated")
    assert "copy" not in run("init", "--yes", cwd=tmp_path / "unrelated").stdout
    git(tmp_path, "clone", "origin.git", "again")
    monkeypatch.chdir(tmp_path / "again")
    run("init", "--yes")
    assert names() == {"port"}
    assert "update: port" in subjects(tmp_path / "again/.brain")
    assert status(tmp_path / "again") == []


def test_a_commented_out_mode_does_not_count_as_set(project, brain):
    brain.initialize()
    config = project / ".brain/config.toml"
    config.write_text('format = 1\n# mode = "team"\n')
    modes.make_team(project)
    assert 'mode = "team"' in git(project, "show", "HEAD:.brain/config.toml").splitlines()
