"""What an older Brain wrote still opens, and what a newer one wrote is left alone.

Once released, tests/fixtures/format-1 never changes. A new format gets a folder beside it.
"""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from brain.service.modes import make_team, move_memory

from brain.anchors.freshness import Freshness
from brain.api.syncing import join
from brain.errors import StoreError
from brain.frontends.worker import drain
from brain.importers.sources import import_path
from brain.memory.model import Guard, Memory
from brain.recall.owner_answers import changed_answers
from brain.recall.owner_profile import create_profile
from brain.service import Brain, history
from brain.tasks.queue import Queue
from support.commands import git, run
from support.hooks import Claude

FIXTURE = Path(__file__).parents[1] / "fixtures/format-1"


@pytest.fixture
def old(project, home):
    store = shutil.copytree(FIXTURE / "store", project / ".brain")
    for command in (("init", "-b", "main"), ("add", "."), ("commit", "-m", "init: store")):
        git(store, *command)
    code = "def retry_payment(order):\n    return order.charge(key=order.id)\n"
    (project / "payments.py").write_text(code)
    (home / "brain").mkdir(exist_ok=True)
    for dump in FIXTURE.glob("*.sql"):
        with closing(sqlite3.connect(home / "brain" / f"{dump.stem}.db")) as database:
            database.executescript(dump.read_text("utf-8").replace("@PROJECT@", str(project)))
    with Brain.open(project) as brain:
        yield brain


def test_a_store_of_format_1_opens_whole(old):
    assert old.problems() == []
    assert {m.name: (m.kind, m.status) for m in old.memories()} == {
        "use-pnpm": ("dont", "active"),
        "no-print": ("dont", "active"),
        "leave-generated": ("dont", "active"),
        "retry-is-idempotent": ("decision", "active"),
        "本番の認証": ("config", "active"),
        "plain": ("knowledge", "active"),
        "by-hand": ("snippet", "active"),
        "use-bun": ("knowledge", "inbox"),
    }
    rule = old.get("no-npm")
    assert (rule.tags, rule.scope, rule.project) == (("tooling", "ci"), "frontend", "shop")
    assert (rule.pinned, rule.weight, rule.version) == (True, 3, 2)
    assert (rule.imported_from, rule.imported_digest) == ("CLAUDE.md#packages", "0123456789abcdef")
    assert rule.updated and rule.content.endswith("✅ Use `pnpm install`.")
    assert old.get("no-print").created == "2026-12-25"
    assert rule.guard == Guard(command=r"^npm (install|i)\b", level="block")
    assert old.get("no-print").guard == Guard(code=r"print\(", files=("*.py",), replacement="log(")
    assert old.get("leave-generated").guard == Guard(path=("generated/**",))
    assert (old.get("use-bun").replaces, old.get("use-bun").proposes) == ("use-pnpm", "change")
    assert old.search("認証")[0].memory.description == "本番環境では認証が必要"
    assert "whenever you see a way" in " ".join(changed_answers(old.store.root))
    anchored = old.get("retry-is-idempotent")
    with closing(Freshness(old.workspace)) as freshness:
        assert anchored.fingerprints and freshness.states(anchored)[0].state == "fresh"
    assert git(old.store.root, "status", "--porcelain") == ""

    assert old.unarchive("old-port").memory.kind == "log"
    edited = Path(old.update("by-hand", content="`make tail`").memory.path)
    assert "# Kept by every rewrite.\nreviewer: platform team\n" in edited.read_text()


def test_the_first_per_user_databases_open(old, project):
    assert old.workspace.settings.text("context_budget") == "2500"
    assert [job.kind for job in old.workspace.jobs.waiting(project)] == ["commit"]
    assert old.workspace.activity.usage()["use-pnpm"].opened == 1
    with Queue() as queue:
        (task,) = queue.tasks(project, ("pending",))
        assert (task.why, task.check, task.folder) == ("返金が二重になる", "pytest", project)
        assert queue.resolve(task.id, "cancel").what == "Make refunds idempotent"


def test_nothing_rewrites_a_newer_store(old, project, tmp_path):
    store, remote, note = old.store.root, tmp_path / "remote.git", tmp_path / "note.md"
    old.create(Memory("mine", "Personal", personal=True))
    git(tmp_path, "init", "--bare", remote)
    note.write_text("To import")
    (store / "config.toml").write_text("format = 2\n")
    (store / "knowledge/edited.md").write_text("A hand edit")
    before = contents(store.rglob("*"))

    for change in (
        lambda: old.create(Memory("new", "New")),
        lambda: old.update("use-pnpm", content="Changed"),
        lambda: old.rename("use-pnpm", "other"),
        lambda: old.forget("use-pnpm"),
        lambda: history.restore(old, "old-port"),
        lambda: old.commit_pending(),
        lambda: join(old, old.store, str(remote), project),
        lambda: import_path(old, note),
        lambda: move_memory(old, "no-print", personal=True),
        lambda: move_memory(old, "mine", personal=False),
        lambda: make_team(project),
        lambda: create_profile(old),
    ):
        with pytest.raises(StoreError, match="upgrade Brain"):
            change()
    for job in ("commit", "tidy", "sync"):
        old.workspace.queue(job)
    drain()
    assert old.search("hand edit")[0].memory.name == "edited"
    assert contents(store.rglob("*")) == before


def test_newer_databases_are_only_read(old, project, home):
    old.workspace.settings.text("llm")  # Already open when the newer Brain migrates it.
    files = list(home.glob("brain/*.db"))
    for file in files:
        with closing(sqlite3.connect(file)) as database:
            database.execute("PRAGMA user_version = 99")
    before = contents(files)

    with pytest.raises(StoreError, match="upgrade Brain"):
        old.workspace.settings.choose("context_budget", "3000")
    with Queue() as queue, pytest.raises(StoreError, match="upgrade Brain"):
        queue.resolve(queue.tasks()[0].id, "cancel")
    run("worker")
    assert old.consult(old.create(Memory("new", "Still saved")).memory.name).name == "new"
    assert "pnpm" in Claude(project).context("SessionStart", source="startup")
    assert contents(files) == before


def contents(paths):
    return {path: path.read_bytes() for path in paths if path.is_file()}
