"""The runner, with the real Claude Code client against a scripted API."""

import os
import time
from types import SimpleNamespace

import pytest

from brain.memory.model import Guard, Memory
from brain.tasks.log import read_log
from brain.tasks.runner import Runner
from support.commands import eventually, git, is_running, run, run_json, stub_program
from support.gemini_api import answer, failure
from support.scripted_api import HttpError, ToolCall


def bash(command):
    return ToolCall("Bash", {"command": command})


def files_of(project):
    paths = (path for path in project.rglob("*") if not {".git", ".brain"} & set(path.parts))
    return {path: path.read_bytes() for path in paths if path.is_file()}


def changed_on(project, branch):
    return git(project, "diff", "--name-only", "main", branch).split()


def test_a_task_is_retried_and_leaves_a_branch_beside_the_users_work(
    agent, shop, brain, gemini, slack
):
    brain.create(Memory("cents", "A total is in cents", "Never use a float for a total."))
    brain.store.profile.write_text("## Free text\nAsk before adding a dependency.\n")
    run("config", "set", "llm", "gemini")
    run("task", "init", "testExpectation=thorough")
    (shop / "staged.py").write_text("staged\n")
    git(shop, "add", "staged.py")
    (shop / "price.py").write_text("half an edit")
    (shop / "draft.txt").write_text("untracked")
    before = files_of(shop), (shop / ".git/index").read_bytes(), git(shop, "rev-parse", "HEAD")

    check = "touch coverage.out; grep -q sum price.py"
    run("task", "submit", "Make total add up", "--why", "Refunds are wrong", "--check", check)
    agent.play(
        bash("echo 'total = len' > price.py"),
        "Done.",
        bash("echo 'total = sum' > price.py"),
        "Used sum.",
    )
    gemini.play(
        answer({"verdict": "ng", "reason": "It counts.", "suggestion": "Use the sum built-in."}),
        answer({"verdict": "ok", "reason": "It adds.", "lesson": "total() must sum, not count"}),
    )
    printed = run("task", "run").stdout

    assert "that is no sandbox" in printed and check in printed
    first, retry = agent.requests[0].text, agent.requests[2].text
    for told in ("Refunds are wrong", "thorough", "adding a dependency", "Never use a float"):
        assert told in first
    assert "Use the sum built-in." in retry
    assert "+total = sum" in gemini.requests[1].prompt
    (task,) = run_json("task", "list")["results"]
    assert (task["status"], task["tries"]) == ("completed", 2)
    assert changed_on(shop, task["branch"]) == ["price.py"]
    assert "+total = sum" in run("task", "diff", task["id"][:8]).stdout
    assert "Verdict: ng" in run("task", "log", task["id"]).stdout
    after = files_of(shop), (shop / ".git/index").read_bytes(), git(shop, "rev-parse", "HEAD")
    assert after == before
    assert len(git(shop, "worktree", "list").splitlines()) == 1
    assert [m.description for m in brain.memories() if m.status == "inbox"] == [
        "total() must sum, not count"
    ]
    assert slack.headers == ["✅ Task Completed", "📊 Run Report"]


def test_our_hooks_and_tools_are_there_but_our_secrets_are_not(
    agent, shop, brain, submit, work, gemini, slack
):
    rule = Memory("pnpm", "Use pnpm", kind="dont", guard=Guard(command="^npm i", level="block"))
    brain.create(rule)
    submit("Never use tabs here, always use spaces", check="true")
    again = {"why": "a", "what": "b", "done": "c", "project": "."}
    agent.play(
        bash("npm install"),
        ToolCall("mcp__brain__search", {"query": "pnpm"}),
        ToolCall("mcp__brain__task_submit", again),
        bash("echo [$GEMINI_API_KEY$SLACK_WEBHOOK_URL]"),
        ToolCall("Write", {"file_path": str(shop / "oops.py"), "content": "x"}),
        bash("git push"),
        "Done.",
    )
    (task,) = work()

    stopped, found, resubmitted, variables, outside, pushed = agent.requests[-1].tool_results
    assert stopped.is_error and "Use pnpm" in stopped.text
    assert "Use pnpm" in found.text and "a running task cannot" in resubmitted.text
    assert variables.text.startswith("[]")
    assert outside.is_error and not (shop / "oops.py").exists()
    assert "denied" in pushed.text
    assert (task.status, task.branch) == ("completed", "")
    # A task is not its owner speaking, or its owner at work.
    assert "capture" not in [job.kind for job in brain.workspace.jobs.waiting(shop)]
    assert brain.workspace.activity.last_calls() == {}


def test_set_up_prepares_the_worktree_and_is_not_committed(agent, shop, brain, submit, work):
    (shop / ".env").write_text("DB_PASSWORD=fake-pass-123\n")
    brain.workspace.settings.choose("task_setup", 'cp "$BRAIN_PROJECT/.env" . && cat .env')
    submit(check="test -f .env")
    agent.play(bash("cat .env; git switch -qc elsewhere; touch 価格.py; rm price.py"), "Done.")
    (task,) = work()
    assert (task.status, changed_on(shop, task.branch)) == ("completed", ["price.py", "価格.py"])
    assert "DB_PASSWORD" in read_log(task)
    assert not [p for p in task.home.rglob("*.*") if b"fake-pass-123" in p.read_bytes()]


def test_three_tries_then_a_person_whose_note_is_passed_on(
    agent, brain, queue, submit, work, slack
):
    brain.initialize()
    submit(check="echo no file named ready; test -f ready")
    agent.play("One.", "Two.", "Three.")
    (task,) = work()
    assert (task.status, task.tries) == ("human-required", 3)
    assert "It printed:\nno file named ready" in agent.requests[1].text
    assert slack.headers[0] == "🔄 Retry Limit Reached"

    queue.resolve(task.id, "retry", "Just create it")
    agent.play(bash("touch ready"), "Created the marker.")
    assert [task.status for task in work()] == ["completed"]
    assert "The owner says: Just create it" in agent.requests[-1].text
    (lesson,) = brain.memories()
    assert lesson.status == "inbox" and "✅ Created the marker." in lesson.content


def test_with_no_check_and_no_llm_a_person_decides(agent, submit, work, slack):
    submit()
    agent.play(bash("touch new.py"), "All done, trust me.")
    (task,) = work()
    assert task.status == "human-required" and task.branch
    assert slack.headers[0] == "🙋 Human Decision Required"


def test_a_rate_limit_postpones_the_run_and_costs_no_try(agent, brain, submit, work):
    brain.workspace.settings.choose("task_concurrency", "1")
    submit(check="true"), submit("Another", check="true")
    agent.play(HttpError(429, "rate_limit_error"))
    (task,) = work()
    assert (task.status, task.tries) == ("pending", 0) and task.not_before > time.time()
    agent.play("Done.", "Done.")
    assert [(task.status, task.tries) for task in work()] == [("completed", 1)] * 2


def test_a_rate_limited_judge_does_not_make_the_agent_run_again(agent, brain, submit, work, gemini):
    brain.workspace.settings.choose("llm", "gemini")
    submit(check="true")
    agent.play("Done.")
    gemini.play(failure(503, "UNAVAILABLE"), answer({"verdict": "ok", "reason": "Fine."}))
    assert [task.status for task in work() + work()] == ["pending", "completed"]
    assert len(agent.requests) == 1


def test_an_llm_cannot_pass_a_failed_check(agent, brain, submit, work, gemini):
    brain.workspace.settings.choose("llm", "gemini")
    submit(check="false")
    agent.play(*["Done."] * 3)
    gemini.play(*[answer({"verdict": "ok", "reason": "Looks fine."})] * 3)
    assert [task.status for task in work()] == ["human-required"]


def test_a_run_whose_tools_were_all_denied_is_no_success(agent, brain, submit, work):
    brain.workspace.settings.choose("task_tools", "Read")
    submit(check="true")
    agent.play(bash("touch new.py"), "Done.")
    (task,) = work()
    assert (task.status, task.reason) == ("human-required", "Every tool call was denied (Bash).")


@pytest.mark.parametrize(
    ("option", "value"), [("task_max_turns", "1"), ("task_budget_usd", "0.0001")]
)
def test_a_limit_ends_the_task(agent, brain, submit, work, slack, option, value):
    brain.workspace.settings.set(option, value)
    submit(check="true")
    agent.answer_with(lambda _: bash("touch more"))
    (task,) = work()
    assert task.status == "failed" and option in task.reason
    assert slack.headers[0] == "❌ Task Failed"


def test_a_time_out_ends_all_that_the_agent_started(agent, submit, work, tmp_path, monkeypatch):
    # An hour passes as soon as the agent's command is under way.
    clock = SimpleNamespace(monotonic=lambda: 3600 * (tmp_path / "pid").exists())
    monkeypatch.setattr("brain.tasks.children.time", clock)
    submit(check="true")
    agent.answer_with(lambda _: bash(f"sleep 100 & echo $! > {tmp_path}/pid; wait"))
    (task,) = work()
    assert task.status == "failed" and "task_minutes" in task.reason
    eventually(lambda: not is_running(int((tmp_path / "pid").read_text())), 5)


def test_nothing_runs_unattended_without_a_persons_word(agent, shop, queue, submit, work):
    plain, checked = submit("Plain"), submit("Checked", check="true")
    assert Runner(queue, print, is_attended=False).run(queue.projects.all()) == []
    agent.play("Done.", "Done.")
    assert [task.id for task in work(attended=False)] == [plain.id]
    run("task", "approve", checked.id, env={"BRAIN_INSIDE_TASK": "1"}, status=1)
    run("task", "approve", checked.id)
    assert [task.id for task in work(attended=False)] == [checked.id]
    assert not queue.projects.needs_approval(submit("The same check", check="true"))


def test_a_missing_claude_or_commit_is_named(project, tmp_path, monkeypatch):
    run("task", "submit", "Anything", "--check", "true")
    assert "no `claude` program" in run("task", "run", status=1).stderr
    assert run_json("task", "list")["summary"]["pending"] == 1
    stub_program(tmp_path / "bin", "claude", "exit 1", monkeypatch)
    assert "has no commit to start from" in run("task", "run", status=1).stdout
    assert os.listdir(project) == [".git"]
