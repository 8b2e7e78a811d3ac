"""`wasurenagusa-spec-update`, with files written to that tool's format."""

import json
import plistlib
import subprocess
from datetime import UTC, datetime

import pytest

from brain.tasks.wasurenagusa.files import SchedulerFiles
from brain.tasks.wasurenagusa.inbox import Inbox
from brain.tasks.wasurenagusa.takeover import Takeover
from support.commands import git
from support.gemini_api import answer

ID = "3f2b8c1e-0000-4000-8000-000000000001"
ENTRY = "## Refunds\n- project: store\n- why: 返金\n- what: Make a file\n- done: It exists\n"


@pytest.fixture
def folder(home):
    (folder := home / ".wasurenagusa" / "scheduler").mkdir(parents=True)
    return folder


@pytest.fixture
def write(folder, shop):
    """Writes one of its files. The project is registered there as "store"."""

    def write(name, content):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(json.dumps(content, indent=2))

    answers = {"phase": "stable", "codeQuality": "odd", "escalationTriggers": ["cost", "law"]}
    write("projects/store/meta.json", {"project": "store", "projectPath": str(shop)} | answers)
    return write


@pytest.fixture
def take(queue):
    """Takes everything over and writes back, with no run between. Returns the problems."""

    def take():
        takeover = Takeover(queue, SchedulerFiles(), print)
        takeover.take_all()
        Inbox(takeover).read()
        Inbox(takeover).write_back()
        return takeover.files.problems

    return take


def old_task(shop, **fields):
    task = {"id": ID, "why": "W", "what": "Make a file", "done": "D", "status": "pending"}
    return task | {"project": "store", "projectPath": str(shop)} | fields


def spec_update(*arguments, status=0):
    ended = subprocess.run(["wasurenagusa-spec-update", *arguments], capture_output=True, text=True)
    assert ended.returncode == status, ended.stdout + ended.stderr
    return ended.stdout + ended.stderr


def test_a_run_finishes_its_task_once(agent, gemini, shop, folder, write, queue, monkeypatch):
    monkeypatch.delenv("GEMINI_API_KEY")
    monkeypatch.setenv("BRAIN_LLM", "gemini")
    (folder.parent / ".env").write_text("GEMINI_API_KEY=made-up-key\n")
    said = {"timestamp": "2026-02-01T00:00:00Z", "result": "ng", "reason": "R"}
    history = [said | {"suggestion": "Try touch"}]
    write(
        "autonomous-tasks.json", [old_task(shop, status="in-progress", evaluationHistory=history)]
    )
    (folder / "tasks.md").write_text(ENTRY)
    (folder / ".lock").write_text("1")
    originals = {path: path.read_bytes() for path in folder.rglob("*.json")}
    gemini.play(answer({"verdict": "ok", "reason": "Fine."}))

    assert f"Tasks may now run in {shop}" in spec_update()
    assert [(task.id, task.status) for task in queue.tasks()] == [(ID, "completed")]
    assert "Try touch" in agent.requests[0].text
    assert (folder / "tasks.md").read_text() == f"{ENTRY}- status: completed\n"

    assert spec_update("--run") == "Cycle ended: no task ran; pinged Claude.\n"
    assert "Tasks: 0 pending, 1 completed, 0 failed" in spec_update("--status")
    assert {path: path.read_bytes() for path in folder.rglob("*.json")} == originals


def test_a_key_alone_sends_nothing_to_gemini(agent, gemini, shop, write, queue):
    write("autonomous-tasks.json", [old_task(shop)])
    assert "brain config set llm gemini" in spec_update()
    assert ([task.status for task in queue.tasks()], gemini.requests) == (["human-required"], [])


def test_a_user_who_is_not_idle_gets_only_a_ping(agent, shop, write, queue):
    write("autonomous-tasks.json", [old_task(shop)])
    write("last-session.json", {"endedAt": datetime.now(UTC).isoformat()})
    assert "only pinging Claude" in spec_update()
    assert (queue.get(ID).status, len(agent.requests)) == ("pending", 1)


def test_the_other_arguments(home, write, shop, queue):
    assert "Usage" in spec_update("--nonsense", status=1)
    assert "no `claude`" in spec_update(status=1)
    printed = spec_update("--setup")
    agent = plistlib.loads(printed[printed.index("<?xml") : printed.index("# Linux")].encode())
    assert (agent["Label"], agent["StartInterval"]) == ("com.wasurenagusa.spec-update", 18300)
    assert "\n0 */5 * * * env " in printed
    assert not (home / "crontab").exists()
    assert not queue.projects.at(shop).is_allowed


def test_bad_entries_and_files_hide_no_others(shop, folder, write, take, queue, tmp_path):
    waiting = {"status": "human-required", "humanRequiredReason": "Which \ud83d", "retryCount": 3}
    tasks = [
        {"id": "broken"},
        old_task(shop, id="../up", what="Second"),
        old_task(shop, id="finished", status="completed"),
        old_task(tmp_path / "unmounted", id="later"),
        old_task(shop, **waiting),
    ]
    write("autonomous-tasks.json", tasks)
    (folder / "queue.json").write_text("[{")
    assert len(take()) == 3
    (tmp_path / "unmounted").mkdir()
    assert len(take()) == 2
    second, asked, later = queue.tasks()
    assert (".." in second.id, later.id) == (False, "later")
    assert (asked.status, asked.reason, asked.tries) == ("human-required", "Which ?", 3)
    project = queue.projects.at(shop)
    assert project.name == "store"
    assert project.standards == {"phase": "stable", "escalationTriggers": "cost, law"}


def test_pending_spec_work_and_its_paths_are_kept(shop, brain, write, take, queue):
    change = {"project": "store", "projectPath": str(shop), "changedFiles": ["price.py"]}
    paths = {"steering": "", "specs": [str(shop / "design")]}
    write("config.json", {"projects": [{"name": "store", "path": str(shop), "specPaths": paths}]})
    write("change-log.json", [change | {"timestamp": "2026-02-01T09:00:00+09:00"}])
    write("queue.json", [change | {"id": "a", "status": "completed", "changedFiles": ["old.py"]}])
    assert take() == []
    noted = queue.database.query("SELECT path, at FROM spec_notes")
    take()
    assert queue.database.query("SELECT path, at FROM spec_notes") == noted
    assert [path for path, _ in noted] == ["price.py"]
    assert brain.workspace.settings.text("spec_paths").endswith(",.spec-workflow,design")


def test_what_a_person_never_allowed_or_revoked_stays_so(shop, folder, write, take, queue, home):
    for name in ("by-agent", "by-hand"):
        git(home, "init", f"projects/{name}")
    queue.projects.register(home / "projects" / "by-agent")
    queue.projects.allow(shop, is_allowed=False)
    entries = (ENTRY.replace("store", name) for name in ("by-agent", "by-hand", "..", "store"))
    (folder / "tasks.md").write_text("".join(entries))
    (problem,) = take()
    assert "'..' is not a registered project" in problem
    assert len(queue.tasks()) == 3
    assert [project.name for project in queue.projects.all() if project.is_allowed] == ["by-hand"]


def test_the_inbox_keeps_its_text_and_obeys_edits(folder, write, take, queue):
    example = ENTRY.replace("Make a file", "An example")
    text = f"# Mine\n<!--\n{example}-->\n{ENTRY}{{}}\nA note.\n```\n{example}```"
    inbox = folder / "tasks.md"

    def holding(outcome):
        return text.format(outcome).replace("\n", "\r\n").encode() + b"\xff"

    inbox.write_bytes(holding(""))
    take()
    (task,) = queue.tasks()
    assert inbox.read_bytes() == holding("")

    queue.update(task, status="failed", reason="No disk\n## left")
    take()
    assert inbox.read_bytes() == holding("- status: failed\n- error: No disk ## left\n")

    for edit, status in (("pending", "pending"), ("cancelled", "cancelled")):
        inbox.write_bytes(holding(f"- status: {edit}\n"))
        take()
        assert [task.status for task in queue.tasks()] == [status]

    queue.resolve(task.id, "retry")
    take()
    assert inbox.read_bytes() == holding("- status: pending\n")


def test_an_inbox_linked_into_a_repository_adds_nothing(shop, folder, write, take, queue):
    (shop / "tasks.md").write_text(ENTRY)
    (folder / "tasks.md").symlink_to(shop / "tasks.md")
    assert "cannot add tasks" in take()[0]
    assert queue.tasks() == []
