"""`kill -9` at random moments. docs/measurements.md has the method."""

import os
import random
import signal
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from brain.memory.model import Memory
from brain.service import Brain
from brain.state.log import recent_failures
from reliability.crowd import SHARED, Agent, Editor, Hooks, Terminal
from support.commands import eventually, git, is_running, run, stub_program, subjects
from support.hooks import Claude

ROUNDS = int(os.environ.get("PYTEST_KILL_ROUNDS", "6"))
SEED = os.environ.get("PYTEST_KILL_SEED", "1")


def test_eight_processes_are_killed_at_random(project, brain, home, real_worker):
    brain.create(Memory(SHARED, "The note that every agent edits"))
    users = [
        sort(f"{sort.__name__.lower()}{number}", project, SEED)
        for sort in (Agent, Editor, Terminal, Hooks)
        for number in range(2)
    ]
    dice, kills = random.Random(SEED), Counter()
    for user in users:
        user.start()
    try:
        eventually(lambda: all(user.reads for user in users), 120)
        for _ in range(ROUNDS):
            kills.update(kill_one(users, home, dice))
            wait_for_a_write(users)
    finally:
        for user in users:
            user.is_done = True
        for user in users:
            user.join(120)

    Claude(project).send("Stop", transcript_path="")  # An agent's turn ends.
    eventually(lambda: not working_in(project) and not working_in(home), 120)
    created = [write for user in users for write in user.created]
    edited = [write for user in users for write in user.edited]
    writes, store = created + edited, brain.store.root
    seconds = sorted(write.seconds for write in writes)
    print(
        f"\n{ROUNDS} kills {dict(kills)}; {len(created)} saves, {len(edited)} edits,",
        f"{sum(user.reads for user in users)} searches and hook events;",
        f"a write took {seconds[len(seconds) // 2]:.1f} s, at most {seconds[-1]:.1f} s",
    )

    assert [failure for user in users for failure in user.failures] == []
    assert [write for write in writes if "Saved" in write.answer] == []  # "Saved, but…"
    assert [line for line in recent_failures(limit=100) if " hook: Timeout" not in line] == []
    history = git(store, "log", "--patch")
    assert [write for write in writes if write.word not in history] == []
    assert [write for write in created if brain.get(write.name).description != write.word] == []
    assert brain.get(SHARED).version > len(edited)
    assert_sound(store)
    assert [*home.rglob("*.tmp"), *home.glob("brain/mirrors/**/*.lock")] == []

    files = sorted(path.stem for path in (store / "knowledge").iterdir())
    assert sorted(memory.name for memory in brain.memories()) == files
    assert [name for name in files if brain.search(name, limit=1)[0].memory.name != name] == []


@pytest.mark.parametrize("step", ["init", "update-index", "commit"])
def test_the_next_save_clears_up_after_a_killed_git(project, tmp_path, monkeypatch, step):
    store = project / ".brain"
    locks = ["config.lock"] if step == "init" else ["index.lock", "refs/heads/main.lock"]
    litter = [store / "knowledge/.0123456789ab.tmp", *(store / ".git" / lock for lock in locks)]
    killed_in_git(step, litter, tmp_path, monkeypatch)

    assert run("add", "Next").stderr == ""
    assert "create: next" in subjects(store)
    run("worker")
    assert_sound(store)


def test_a_killed_commit_leaves_no_lock_in_a_teams_project(project, tmp_path, monkeypatch):
    run("init", "--team", "--yes")
    killed_in_git("commit", [project / ".git/index.lock"], tmp_path, monkeypatch)

    assert run("add", "Next").stderr == ""
    assert subjects(project)[:2] == ["create: next", "create: killed"]


def test_the_lock_of_a_git_that_still_runs_is_left_alone(project, tmp_path, monkeypatch):
    run("init", "--team", "--yes")
    killed_in_git("commit", [], tmp_path, monkeypatch)
    (project / "code.py").touch()
    git(project, "add", "code.py")
    monkeypatch.setenv("GIT_EDITOR", f"until [ -e {tmp_path}/typed ]; do sleep .1; done; echo A >")
    monkeypatch.setattr("brain.store.leftovers._PATIENCE_SECONDS", 0.2)
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]

    with psutil.Popen(["git", *identity, "commit", "--quiet", "--all"]) as users_commit:
        try:
            eventually((project / ".git/index.lock").exists)
            with Brain.open(project) as brain:
                assert "committed later" in brain.create(Memory("next", "Next")).warning
        finally:
            (tmp_path / "typed").touch()
    assert users_commit.returncode == 0


def killed_in_git(step, litter, tmp_path, monkeypatch):
    """Save a memory with a git that, at one step, leaves `litter` and dies with its caller."""
    leave = "".join(f"mkdir -p {path.parent}; touch {path}; " for path in litter)
    script = f'case " $* " in *" {step} "*) {leave} kill -9 $PPID $$;; esac\n'
    script += f'PATH="{os.environ["PATH"]}" exec git "$@"'
    with monkeypatch.context() as patch:
        stub_program(tmp_path / "bin", "git", script, patch)
        run("add", "Killed", status=-signal.SIGKILL)


def assert_sound(store):
    assert git(store, "fsck", "--strict", "--no-dangling") == ""
    assert git(store, "status", "--porcelain", "--untracked-files=all") == ""
    assert [*store.rglob("*.lock"), *store.rglob("*.tmp"), *store.rglob("tmp_*")] == []


def kill_one(users, home, dice):
    """Returns labels for what was hit. Most of a life is start-up, so half aim at a git call."""
    time.sleep(dice.uniform(0, 0.3))
    aims_at_git, with_children, pick = dice.random() < 0.5, dice.random() < 0.5, dice.random()
    while True:
        with suppress(psutil.NoSuchProcess):
            alive = [user for user in users if user.process.poll() is None]
            targets = [(type(user).__name__, psutil.Process(user.process.pid)) for user in alive]
            if not aims_at_git:
                targets += [("Worker", p) for p in working_in(home) if "worker" in p.cmdline()]
            elif gits := [p for p in psutil.Process().children(recursive=True) if is_git(p)]:
                parents = {process.pid for process in gits[0].parents()[:1]}
                targets = [(sort, process) for sort, process in targets if process.pid in parents]
            else:
                targets = []
            if targets:
                sort, victim = targets[int(pick * len(targets))]
                victim.suspend()  # So that it starts no child between the look and the kill.
                try:
                    gits = list(filter(is_git, victim.children(recursive=True)))
                finally:
                    victim.kill()
                for child in gits if with_children else ():
                    with suppress(psutil.NoSuchProcess):
                        child.kill()
                return [sort, *["with its git" if with_children else "git orphaned"] * bool(gits)]
        time.sleep(0.005)


def wait_for_a_write(users):
    def count():
        return sum(len(user.created) + len(user.edited) for user in users)

    before = count()
    eventually(lambda: count() > before, 120)


def is_git(process):
    with suppress(psutil.Error):
        return process.name() == "git"
    return False


def working_in(folder):
    """All that this test starts works in one of its temporary folders, even when detached."""
    return [
        process
        for process in psutil.process_iter(["cwd"])
        if Path(process.info["cwd"] or "/").is_relative_to(folder)
        and process.pid != os.getpid()
        and is_running(process.pid)
    ]
