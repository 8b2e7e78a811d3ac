"""When a cycle works, and what it does."""

import subprocess
import time
from datetime import datetime

import pytest

from brain.api.syncing import join
from brain.errors import InvalidInputError
from brain.memory.model import Memory
from brain.service import Draft
from brain.tasks.schedule.cycle import run_cycle
from brain.tasks.schedule.status import status_of
from brain.tasks.schedule.timing import Cycle, is_within, why_not_idle, why_not_start
from support.commands import eventually, git, run

HOUR = 3600


def at(hour, minute=0):
    return datetime(2026, 3, 2, hour, minute).timestamp()


def submit(queue, shop, what="Make a file"):
    task = queue.submit(queue.projects.allow(shop), why="W", what=what, done="D", check="true")
    queue.projects.approve_check(task)
    return task


def cycle(queue, settings, may_start=lambda: True, ping_seconds=0):
    return run_cycle(queue, settings, print, may_start=may_start, ping_seconds=ping_seconds)


@pytest.mark.parametrize(
    ("window", "inside", "outside"),
    [
        ("23:00-07:00", [at(23), at(0), at(6, 59)], [at(7), at(22, 59)]),
        ("1:30-9:00", [at(1, 30), at(8)], [at(1, 29), at(10), at(23)]),
        ("00:00-00:00", [at(0), at(13)], []),
    ],
)
def test_the_night_window(window, inside, outside):
    assert [moment for moment in inside + outside if is_within(window, moment)] == inside


def test_a_window_that_is_no_time_is_refused(settings):
    with pytest.raises(InvalidInputError, match="like 23:00-07:00"):
        settings.choose("schedule_night", "22:00-25:00")


def test_only_hook_calls_make_the_user_present(brain):
    brain.workspace.activity.note_call("reader")
    assert not why_not_idle(150, time.time())
    brain.workspace.activity.note_call("cursor")
    assert "you used an agent" in why_not_idle(150, time.time() + 149 * 60)
    assert not why_not_idle(150, time.time() + 151 * 60)
    assert not why_not_idle(150, time.time() - 24 * HOUR)


def test_a_cycle_is_due_after_five_hours_or_to_finish_the_last(shop, queue, settings):
    assert "outside the night" in why_not_start(settings, queue, at(12))
    settings.choose("schedule", "every-5h")
    task = submit(queue, shop)
    Cycle(started_at=at(12), finished_at=at(13)).save(settings)
    assert "not due" in why_not_start(settings, queue, at(17))
    assert not why_not_start(settings, queue, at(17, 10))

    Cycle(started_at=at(12), finished_at=at(13), left=[task.id]).save(settings)
    queue.update(task, not_before=at(14))
    assert "not due" in why_not_start(settings, queue, at(13, 30))
    assert not why_not_start(settings, queue, at(14))


def test_no_task_starts_once_the_user_is_back(agent, shop, brain, queue, settings):
    settings.choose("schedule", "every-5h")
    settings.choose("task_concurrency", "1")
    first, second = submit(queue, shop), submit(queue, shop, "Make another")
    agent.answer_with(lambda _: brain.workspace.activity.note_call("cursor") or "Done.")
    run("schedule", "run")
    assert (queue.get(first.id).tries, queue.get(second.id).tries) == (1, 0)
    assert Cycle.last(settings).left == [second.id]
    assert "Waiting: you used an agent" in run("schedule", "run").stdout


def test_a_killed_cycle_leaves_no_lock_and_is_carried_on(agent, shop, queue, settings, stub, home):
    settings.choose("schedule", "every-5h")
    task = submit(queue, shop)
    stub("claude", 'touch "$HOME/working"; sleep 60')
    with subprocess.Popen(["brain", "schedule", "run"]) as killed:
        eventually((home / "working").exists)
        assert status_of(settings, queue).last_words.endswith("under way")
        killed.kill()
    assert "interrupted" in status_of(settings, queue).last_words

    (home / "stubs" / "claude").unlink()
    assert "1 completed" in run("schedule", "run").stdout
    assert "made" in git(shop, "ls-tree", queue.get(task.id).branch)
    assert not why_not_idle(150, time.time())


def test_one_projects_failure_does_not_stop_anothers_sync(shop, brain, tmp_path, queue, settings):
    (gone := tmp_path / "gone").mkdir()
    queue.projects.allow(gone)
    gone.rmdir()
    queue.projects.allow(shop)
    brain.initialize()
    git(tmp_path, "init", "--bare", "remote")
    join(brain, brain.store, str(tmp_path / "remote"), shop)
    (brain.store.root / "knowledge").mkdir(exist_ok=True)
    (brain.store.root / "knowledge" / "by-hand.md").write_text("Deploy on Tuesdays.\n")

    assert cycle(queue, settings).failures == [f"gone: {gone} no longer exists"]
    assert "by-hand.md" in git(tmp_path / "remote", "log", "--all", "--name-only")


def test_a_cycle_forgets_and_consolidates(shop, brain, queue, settings, monkeypatch):
    rules = [
        Memory(f"r{n}", f"Check the migration, case {n}", "Why " * 60, "dont") for n in range(150)
    ]
    old = Memory("old-log", "A log", kind="log", created="2020-01-01")
    brain.save_all([Draft(memory) for memory in (*rules, old)], "start")
    now = time.time()
    for day in range(100):
        with monkeypatch.context() as past:
            past.setattr(time, "time", lambda day=day: now - day * 24 * HOUR)
            brain.workspace.activity.note_call("claude")
    queue.projects.allow(shop)
    assert not brain.workspace.principles.load()

    assert cycle(queue, settings).failures == []
    assert brain.workspace.principles.load()
    assert "old-log" not in {memory.name for memory in brain.memories()}


def test_a_cycle_queues_spec_updates(shop, queue, settings):
    (shop / "README.md").write_text("`total` in `price.py` returns 0.\n")
    git(shop, "add", ".")
    git(shop, "commit", "-m", "Describe")
    queue.projects.allow(shop)
    cycle(queue, settings)
    (shop / "price.py").write_text("def total(items):\n    return sum(items)\n")
    git(shop, "commit", "-am", "Add up")
    cycle(queue, settings, may_start=lambda: False)
    assert [task.documents for task in queue.tasks()] == [("README.md",)]


def test_the_ping_is_one_request_that_runs_no_hook(agent, claude, home, queue, settings):
    hooks = (
        '{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "touch ~/x"}]}]}}'
    )
    (claude.folder / "config" / "settings.json").write_text(hooks)
    cycle(queue, settings)
    assert not agent.requests
    assert cycle(queue, settings, ping_seconds=60).result == "no task ran; pinged Claude"
    assert (len(agent.requests), (home / "x").exists()) == (1, False)


def test_a_ping_that_hangs_is_ended(stub, queue, settings):
    stub("claude", "sleep 60")
    failures = cycle(queue, settings, ping_seconds=0.3).failures
    assert failures == ["ping: Claude gave no answer in 0.3 s"]
