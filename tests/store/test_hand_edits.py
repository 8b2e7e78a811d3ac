import shutil
from pathlib import Path

import pytest

from brain.errors import AlreadyExistsError, InvalidInputError, StoreError
from brain.frontends.worker import drain
from brain.memory.model import Memory
from brain.service import Brain
from support.commands import eventually, git, subjects
from support.programs import posix_only


@pytest.fixture
def knowledge(brain):
    brain.initialize()
    return brain.store.folder("active")


def names(matches):
    return [match.memory.name for match in matches]


@pytest.mark.parametrize("how", ["tool", "in place", "rename over", "branch switch"])
def test_an_edited_note_is_found_by_its_new_text_only(brain, how):
    path = Path(brain.create(Memory("queue", "The queue", "uses redis")).memory.path)
    edited = path.read_text().replace("redis", "kafka")
    if how == "tool":
        brain.update("queue", content="uses kafka")
    elif how == "rename over":
        path.with_suffix(".swap").write_text(edited)
        path.with_suffix(".swap").replace(path)
    else:
        path.write_text(edited)
    if how == "branch switch":
        git(brain.store.root, "checkout", "-qb", "other")
        git(brain.store.root, "commit", "-qam", "kafka")
        git(brain.store.root, "checkout", "-q", "main")
        assert names(brain.search("redis")) == ["queue"]
        git(brain.store.root, "checkout", "-q", "other")
    assert (names(brain.search("kafka")), brain.search("redis")) == (["queue"], [])


def test_hand_edits_are_committed_and_stray_files_are_not(brain, knowledge):
    brain.create(Memory("old", "Old"))
    (knowledge / "old.md").unlink()
    (knowledge / "new.md").write_text("New")
    (knowledge / "scratch.txt").write_text("Not a note")
    assert [memory.name for memory in brain.memories()] == ["new"]
    drain()
    assert set(subjects(brain.store.root)[:2]) == {"create: new", "forget: old"}
    assert git(brain.store.root, "status", "--porcelain") == "?? knowledge/scratch.txt\n"


def test_a_hand_edit_is_its_own_version_when_a_tool_follows(brain, knowledge):
    (knowledge / "note.md").write_text("By hand")
    brain.update("note", content="By tool")
    assert "+By hand" in git(brain.store.root, "show", "HEAD~1")


def test_a_typed_secret_is_neither_served_nor_committed(brain, knowledge):
    (knowledge / "db.md").write_text("Login\n\nDB_PASSWORD=fake-pass-123\n")
    assert brain.get("db").content.endswith("[REDACTED]")
    assert [problem.line for problem in brain.problems()] == [3]
    drain()
    with pytest.raises(InvalidInputError, match="remove that first"):
        brain.update("db", tags=["x"])
    assert "not committed" in brain.forget("db").warning
    assert "fake-pass-123" not in git(brain.store.root, "log", "-p")
    assert "fake-pass-123" in (brain.store.folder("archived") / "db.md").read_text()


@pytest.mark.parametrize("data", [b"---\ntags: [a\n---\nText", b"\0\x81\xff" * 9, b"x" * 1_000_001])
def test_an_unreadable_file_is_reported_and_never_overwritten(brain, knowledge, data):
    (knowledge / "bad.md").write_bytes(data)
    (knowledge / "good.md").write_text("Fine")
    with pytest.raises(InvalidInputError, match=r"bad\.md"):
        brain.update("bad", content="New")
    with pytest.raises(AlreadyExistsError):
        brain.create(Memory("bad", "New"))
    assert (knowledge / "bad.md").read_bytes() == data
    assert brain.get("good").content == "Fine"
    assert [problem.path for problem in brain.problems()] == [str(knowledge / "bad.md")]


def test_files_that_share_a_name_are_all_reachable(brain, knowledge):
    for path in ("api/setup.md", "setup.md", "web/setup.md"):
        (knowledge / path).parent.mkdir(exist_ok=True)
        (knowledge / path).write_text(path)
        brain.refresh()
    assert {memory.name: memory.content for memory in brain.memories()} == {
        "setup": "setup.md",
        "api-setup": "api/setup.md",
        "web-setup": "web/setup.md",
    }


def test_symbolic_links_are_not_followed(brain, knowledge, tmp_path):
    (tmp_path / "private").mkdir()
    (tmp_path / "private/diary.md").write_text("Private")
    (knowledge / "file.md").symlink_to(tmp_path / "private/diary.md")
    (knowledge / "folder").symlink_to(tmp_path / "private")
    brain.store.folder("archived").symlink_to(tmp_path / "private")
    assert brain.memories() == []
    with pytest.raises(StoreError, match="symbolic link"):
        brain.create(Memory("a", "x"))


@posix_only  # Windows lets nobody replace a file that is in use.
@pytest.mark.parametrize("damage", ["deleted", "truncated", "garbled"])
def test_a_damaged_cache_rebuilds_under_a_running_process(brain, damage):
    brain.create(Memory("note", "Survives damage"))
    for path in list(brain.workspace.cache.rglob("*")):
        if path.is_file() and damage != "deleted":
            spoiled = path.with_name("spoiled")
            spoiled.write_bytes(path.read_bytes()[:50] if damage == "truncated" else b"?" * 5000)
            spoiled.replace(path)
    if damage == "deleted":
        shutil.rmtree(brain.workspace.cache)
    assert names(brain.search("damage")) == ["note"]


def test_a_server_follows_a_large_store_without_scanning_it(project, knowledge):
    for number in range(700):
        (knowledge / f"n{number}.md").write_text(f"Note {number}")
    with Brain.open(project, long_running=True) as server:
        assert server.count_by_kind() == server.count_by_kind() == {"knowledge": 700}
        (knowledge / "n1.md").write_text("Changed")
        (knowledge / "n2.md").unlink()
        eventually(lambda: server.get("n1").content == "Changed", seconds=10)
        (knowledge / "deep").mkdir()
        (knowledge / "deep/er.md").write_text("---\nkind: log\n---\nDeeper")
        eventually(lambda: server.count_by_kind() == {"knowledge": 699, "log": 1}, seconds=10)
