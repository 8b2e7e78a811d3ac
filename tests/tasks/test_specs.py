"""Spec updates: which documents are chosen, for how long they stay pending, and the result."""

import time

import pytest

from brain.tasks.specs import note_changes, queue_spec_update, review
from brain.tasks.specs.briefing import MAX_CHARACTERS
from brain.tasks.specs.history import Change
from brain.tasks.specs.matching import Mentions, changed_names
from support.commands import git, run, run_json
from support.gemini_api import answer
from support.scripted_api import ToolCall

DAY = 24 * 3600
RETRY = "def retry_payment(order):\n    return charge(order, tries={})\n"
REFUND = "def refund_order(order):\n    return credit(order, days={})\n"


def write(project, files):
    for path, text in files.items():
        (project / path).parent.mkdir(parents=True, exist_ok=True)
        (project / path).write_text(text, encoding="utf-8")


def commit(project, files):
    write(project, files)
    git(project, "add", "--all")
    git(project, "commit", "-m", "Change")


def pay(tries=3, days=30):
    return {"src/pay.py": f"{RETRY.format(tries)}\n\n{REFUND.format(days)}"}


@pytest.fixture
def shop(project):
    documents = {
        "docs/retries.md": "`retry_payment` tries 3 times.\n",
        "docs/返金.md": "refund_orderは30日以内です。\n",
        "README.md": "A shop. You pay for an order, and we charge you.\n",
    }
    commit(project, pay() | documents)
    return project


@pytest.fixture
def update(queue, shop):
    return lambda: queue_spec_update(queue, queue.projects.at(shop))


@pytest.fixture
def survey(queue, shop):
    return lambda: review(queue, queue.projects.at(shop), is_dry_run=True)


@pytest.fixture
def wait(monkeypatch):
    def wait(days):
        before = time.time
        monkeypatch.setattr(time, "time", lambda: before() + days * DAY)

    return wait


def test_a_changed_function_leads_to_a_corrected_document_on_a_branch(agent, shop, brain, gemini):
    run("config", "set", "llm", "gemini")
    commit(shop, pay(tries=5))
    write(shop, {"notes.txt": "mine"})
    before = (shop / ".git/index").read_bytes(), git(shop, "rev-parse", "HEAD")
    agent.play(
        ToolCall("Read", {"file_path": "docs/retries.md"}),
        ToolCall("Edit", {"file_path": "docs/retries.md", "old_string": "3", "new_string": "5"}),
        ToolCall("Read", {"file_path": "src/pay.py"}),
        ToolCall("Edit", {"file_path": "src/pay.py", "old_string": "=5", "new_string": "=3"}),
        ToolCall("Write", {"file_path": "docs/extra.md", "content": "More"}),
        ToolCall("Bash", {"command": "echo hello"}),
        "Corrected.",
    )
    gemini.play(answer({"verdict": "ok", "reason": "They agree."}))
    (task,) = run_json("task", "run")["results"]

    assert "+    return charge(order, tries=5)" in agent.requests[0].text
    assert [r.is_error for r in agent.requests[-1].tool_results] == [False] * 5 + [True]
    assert task["status"] == "completed"
    branch = task["branch"]
    assert git(shop, "diff", "--name-only", "main", branch).split() == ["docs/retries.md"]
    assert git(shop, "show", f"{branch}:docs/retries.md") == "`retry_payment` tries 5 times.\n"
    assert ((shop / ".git/index").read_bytes(), git(shop, "rev-parse", "HEAD")) == before
    assert "3 times" in (shop / "docs/retries.md").read_text()
    assert run_json("task", "run")["results"] == []

    # A second correction would conflict with the first, so it waits for the merge.
    commit(shop, pay(tries=7))
    assert f"waits for {branch} to be merged" in run("task", "specs").stdout
    git(shop, "merge", "--squash", branch)
    git(shop, "commit", "-m", "Squashed")
    assert run_json("task", "specs")["task"]["documents"] == ["docs/retries.md"]


def test_the_command_shows_what_is_pending_and_what_git_lacks(shop, queue):
    commit(shop, {".gitignore": ".spec-workflow/\n"})
    write(shop, pay(days=60) | {".spec-workflow/specs/pay/design.md": "`refund_order`"})
    shown = run_json("task", "specs", "--dry-run")
    assert [(one["path"], one["mentions"], one["changes"]) for one in shown["pending"]] == [
        ("docs/返金.md", ["refund_order"], ["src/pay.py"])
    ]
    assert shown["task"] is None and queue.tasks() == []
    printed = run("task", "specs")
    assert "not committed cannot be kept up to date: .spec-workflow/specs/pay" in printed.stderr
    assert f"Queued {queue.tasks()[0].short_id}" in printed.stdout


@pytest.mark.parametrize(
    "files",
    [
        {"docs/retries.md": "See README.md and `retry_payment`.\n", "README.md": "docs/retries.md"},
        {"src/pay.py": "# Payments.\n" + pay()["src/pay.py"].replace("(order,", "( order ,")},
        {"src/words.py": "def order():\n    return 1\n\ndef charge():\n    return 2\n"},
        {"tests/test_pay.py": RETRY.format(9)},
    ],
    ids=["documents", "layout", "everyday words", "tests"],
)
def test_these_changes_queue_nothing(shop, update, files):
    commit(shop, files)
    assert update() is None


@pytest.mark.parametrize(
    ("path", "code", "mention", "miss"),
    [
        ("a.py", "def total(items):\n    return {}\n", "`total` adds", "the total is"),
        ("a.py", "def total(items):\n    return {}\n", "total関数は", "total(s)"),
        ("a.py", "class Cart:\n    def get(self):\n        return {}\n", "Cart.get", "`get`"),
        (
            "a.py",
            "OPTIONS = dict([\n('max_tries', {}),\n('max_days', 1)])",
            "max_tries",
            "max_days",
        ),
        ("a.ts", "app.get('/api/orders', limit({}))", "GET /api/orders", "orders"),
        ("a.rb", "def pay_now\n  {}\nend\ndef pay_later\n  0\nend\n", "pay_now", "pay_later"),
        ("a.cs", "public int PayNow(int a)\n{{\n  return {};\n}}\n", "PayNow", "`int`"),
    ],
)
def test_what_counts_as_a_mention(path, code, mention, miss):
    names = changed_names(Change(path, path, code.format(1), code.format(2)))
    assert Mentions(mention).among(set(), names)
    assert not Mentions(miss).among(set(), names)


def test_a_new_function_with_an_everyday_name_counts_only_as_a_call():
    names = changed_names(Change("a.py", "a.py", None, "def log():\n    return 'max_days'\n"))
    assert Mentions("Call log().").among(set(), names)
    assert not Mentions("A `log` is kept for `max_days`.").among(set(), names)


def test_new_moved_and_deleted_files_are_shown_without_their_secrets(shop, update):
    guide = "See src/pay.py, limits.toml, `send_receipt` and `.env`, but not util.py."
    files = {"limits.toml": "max = 1\n", "a/util.py": "A = 1\n", "b/util.py": "B = 1\n"}
    commit(shop, files | {"docs/guide.md": guide})
    (shop / "src/pay.py").rename(shop / "src/billing.py")
    (shop / "limits.toml").unlink()
    key = "ghp_" + "a1B2c3D4e" * 4
    receipt = f"def send_receipt():\n    return post('{key}')\n"
    write(shop, {"src/mail.py": receipt, ".env": "PORT=81\n", "a/util.py": "A = 2\n"})

    task = update()
    assert task.documents == ("docs/guide.md",)
    assert "src/billing.py (renamed from src/pay.py; not committed" in task.context
    assert "limits.toml (deleted" in task.context and "+def send_receipt" in task.context
    for absent in (key, "PORT", "util.py"):
        assert absent not in task.context


def test_a_large_change_is_cut_around_what_is_mentioned(shop, update):
    filler = "".join(f"def helper_{n}():\n    return {n} * 1000000\n" for n in range(1500))
    write(shop, {"src/big.py": filler + RETRY.format(8)})
    context = update().context
    assert len(context) <= MAX_CHARACTERS and "tries=8" in context and "[…]" in context


def test_old_history_is_left_alone_unless_a_change_was_recorded(
    shop, queue, brain, update, survey, wait
):
    commit(shop, pay(tries=5, days=60))
    wait(10)
    assert survey().pending == []
    brain.workspace.learning.record_changed_files(["src/pay.py"])
    assert len(survey().pending) == 2
    queue.resolve(update().id, "complete")
    assert survey().pending == []
    note_changes(queue, queue.projects.at(shop), [str(shop / "src/pay.py"), "../other.py"])
    assert "+    return charge(order, tries=5)" in update().context


def test_a_change_is_pending_until_its_update_succeeds(shop, queue, update, survey, wait):
    write(shop, pay(tries=5))
    first = update()
    assert update() is None
    queue.update(first, status="human-required")
    assert update() is None
    queue.resolve(first.id, "cancel")
    assert update() is None and len(survey().pending) == 1
    wait(1)
    second = update()
    assert second.context == first.context

    write(shop, pay(tries=5, days=60))  # While it runs.
    assert update() is None
    queue.resolve(second.id, "complete")
    third = update()
    assert third.documents == ("docs/返金.md",)
    queue.resolve(third.id, "complete")
    commit(shop, {})  # Committing what was already seen is no change.
    assert update() is None


def test_a_change_that_is_undone_during_its_update_is_pending_again(shop, queue, update):
    write(shop, pay(tries=5))
    task = update()
    write(shop, pay())
    assert update() is None
    queue.resolve(task.id, "complete")
    assert "+    return charge(order, tries=3)" in update().context


def test_documents_beyond_the_limit_come_next(shop, queue, update):
    commit(shop, {f"docs/{n}.md": "`retry_payment`" for n in range(6)})
    commit(shop, pay(tries=5))
    first = update()
    queue.resolve(first.id, "complete")
    second = update()
    assert len(first.documents) == 5 and len({*first.documents, *second.documents}) == 7
    assert "tries=5" in second.context


def test_a_vanished_base_commit_loses_no_change(shop, update):
    commit(shop, {"other.txt": "1"})
    assert update() is None
    write(shop, pay(tries=5))
    git(shop, "commit", "--all", "--amend", "-m", "Rewritten")
    git(shop, "reflog", "expire", "--expire=now", "--all")
    git(shop, "gc", "--prune=now")
    assert "docs/retries.md" in update().documents


def test_unchecked_documents_come_up_a_few_a_night(shop, queue, update, wait):
    commit(shop, {"docs/a.md": "A", "docs/CHANGELOG.md": "1.0", "docs/adr/1.md": "Decided"})
    assert update() is None
    wait(6)
    assert update() is None
    wait(1)
    first = update()
    assert set(first.documents) == {"README.md", "docs/retries.md", "docs/返金.md"}
    today = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(time.time()))
    queue.update(first, status="completed", finished_at=today)
    assert update() is None
    wait(1)
    assert update().documents == ("docs/a.md",)


def test_a_document_that_is_being_edited_waits(shop, update, survey):
    write(shop, pay(tries=5) | {"docs/retries.md": "`retry_payment` tries five times.\n"})
    assert update() is None
    assert "your edits" in survey().pending[0].waits_for


def test_the_settings_choose_the_documents_or_switch_it_off(shop, brain, update):
    files = ("api/v1.yaml", "api/v1.json", "design/adr/1.md", "design/pay.rst", "design/a.png")
    commit(shop, dict.fromkeys(files, "retry_payment"))
    write(shop, pay(tries=5))
    brain.workspace.settings.choose("spec_paths", "api/*.{yaml,yml}, design/, ../elsewhere")
    brain.workspace.settings.choose("spec_updates", "off")
    assert update() is None
    brain.workspace.settings.choose("spec_updates", "on")
    assert update().documents == ("api/v1.yaml", "design/pay.rst")


def test_a_project_below_the_top_of_its_repository(project, queue):
    (folder := project / "apps/shop").joinpath(".brain").mkdir(parents=True)
    write(folder, pay() | {"README.md": "`retry_payment`"})
    commit(project, {"README.md": "`retry_payment`"})
    commit(folder, pay(tries=5))
    task = queue_spec_update(queue, queue.projects.at(folder))
    assert task.documents == ("README.md",) and "### src/pay.py (changed)" in task.context


def test_a_folder_without_git_has_no_updates(tmp_path, queue):
    write(tmp_path / "plain", pay() | {"README.md": "`retry_payment`"})
    assert queue_spec_update(queue, queue.projects.at(tmp_path / "plain")) is None
