"""Runners that are killed, cancelled or doubled, with the real Claude Code client."""

import signal
import subprocess

import pytest

from support.commands import eventually, git, is_running, run, run_json
from support.gemini_api import SILENCE, answer
from support.scripted_api import ToolCall


def start_runner():
    return subprocess.Popen(
        ["brain", "task", "run"],
        stdin=subprocess.DEVNULL,
        # A test run that was started in the background has Ctrl+C switched off.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


def script(agent, command):
    """Every conversation runs `command`, and then ends."""
    call = ToolCall("Bash", {"command": command})
    agent.answer_with(lambda request: "Done." if request.tool_results else call)


def conversations(agent):
    return [request for request in agent.requests if not request.tool_results]


def hanging_once(marker):
    return f"if [ ! -e {marker} ]; then echo $$ > {marker}; sleep 100; fi"


def wait_for_pid(marker):
    return int(eventually(lambda: marker.exists() and marker.read_text()))


@pytest.mark.parametrize("stage", ["set-up", "work", "check", "judge"])
def test_a_killed_runner_is_carried_on(agent, shop, brain, queue, submit, gemini, tmp_path, stage):
    marker = tmp_path / "hanging"
    step = {
        name: hanging_once(marker) if name == stage else "true"
        for name in ("set-up", "work", "check")
    }
    brain.workspace.settings.choose("task_setup", step["set-up"])
    brain.workspace.settings.choose("llm", "gemini")
    task = submit(check=step["check"])
    script(agent, f"touch started; {step['work']}; echo once >> finished")
    gemini.play(*[SILENCE] * (stage == "judge"), answer({"verdict": "ok", "reason": "Fine."}))

    with start_runner() as runner:
        child = (
            eventually(lambda: gemini.requests) and 0 if stage == "judge" else wait_for_pid(marker)
        )
        runner.kill()
    eventually(lambda: not (child and is_running(child)), 10)
    (listed,) = run_json("task", "list")["results"]
    assert listed["status"] == "pending" and "interrupted" in listed["reason"]

    run("task", "run")
    task = queue.get(task.id)
    assert (task.status, task.tries) == ("completed", 1)
    assert git(shop, "show", f"{task.branch}:finished") == "once\n"
    assert len(conversations(agent)) == 1 + (stage == "work")
    assert ("was interrupted" in conversations(agent)[-1].text) == (stage == "work")


@pytest.mark.parametrize("moment", ["worktree.Worktree.commit", "runner.Runner._wrap_up"])
def test_a_result_that_was_not_yet_recorded_is_not_earned_again(
    agent, shop, queue, submit, slack, moment
):
    task = submit(check="true")
    script(agent, "echo once >> finished")
    dying = (
        "import os, sys; from brain.tasks import runner, worktree; "
        f"{moment} = lambda *_: os._exit(9); "
        "from brain.frontends.main import main; sys.argv[1:] = ['task', 'run']; main()"
    )
    assert subprocess.run(["python", "-c", dying]).returncode == 9
    run("task", "run")
    assert git(shop, "show", f"{queue.get(task.id).branch}:finished") == "once\n"
    assert (len(conversations(agent)), slack.headers[0]) == (1, "✅ Task Completed")
    assert len(git(shop, "worktree", "list").splitlines()) == 1


def test_two_runners_run_each_task_once(agent, queue, submit):
    for number in range(3):
        submit(f"Task number {number}", check="true")
    script(agent, "touch made")
    with start_runner() as one, start_runner() as two:
        assert (one.wait(), two.wait()) == (0, 0)
    assert [(task.status, task.tries) for task in queue.tasks()] == [("completed", 1)] * 3
    assert len(conversations(agent)) == 3


@pytest.mark.parametrize(("how", "status"), [("cancel", "cancelled"), ("interrupt", "pending")])
def test_a_running_task_can_be_stopped(agent, queue, submit, tmp_path, how, status):
    task = submit(check="true")
    script(agent, hanging_once(tmp_path / "hanging"))
    with start_runner() as runner:
        child = wait_for_pid(tmp_path / "hanging")
        if how == "cancel":
            queue.resolve(task.id, "cancel")
        else:
            runner.send_signal(signal.SIGINT)
    eventually(lambda: not is_running(child), 10)
    assert queue.get(task.id).status == status
