"""A server hears of hand edits from the system, and must end up where a scan would."""

import shutil
import sys
from pathlib import Path

import pytest

from brain.errors import StoreError
from brain.memory.model import Memory
from brain.service import Brain
from brain.store.watching import inotify
from brain.store.watching.feed import ChangeFeed
from support.commands import eventually


@pytest.fixture
def server(project):
    with Brain.open(project, long_running=True) as server:
        server.create(Memory("first", "First"))
        server.refresh()
        yield server


def contents(server):
    return {memory.name: memory.content for memory in server.memories()}


def test_each_edit_is_seen_by_the_very_next_call(server):
    knowledge = server.store.folder("active")
    (knowledge / "deep").mkdir()
    for number in range(30):
        name = ("plain.md", "deep/below.md", "LOUD.MD")[number % 3]
        (knowledge / name).write_text(f"Version {number}")
        assert contents(server)[Path(name).stem] == f"Version {number}"
    (knowledge / "deep").rename(knowledge.parent / "elsewhere")
    assert "below" not in contents(server)


def test_a_folder_that_is_made_anew_is_still_followed(server):
    knowledge = server.store.folder("active")
    shutil.rmtree(knowledge)
    knowledge.mkdir()
    assert contents(server) == {}
    (knowledge / "new.md").write_text("New")
    assert contents(server) == {"new": "New"}


def test_an_edit_outlives_a_call_that_failed(server, monkeypatch):
    def refuse():
        raise StoreError("the disk is full")

    (server.store.folder("active") / "new.md").write_text("New")
    with monkeypatch.context() as patch, pytest.raises(StoreError):
        patch.setattr(server.catalog.database, "transaction", refuse)
        server.refresh()
    assert contents(server)["new"] == "New"


@pytest.mark.skipif(sys.platform != "linux", reason="inotify is Linux's")
def test_a_local_disk_needs_no_scan(tmp_path):
    feed = ChangeFeed([tmp_path])
    assert feed.take(1) is None
    (tmp_path / "note.md").touch()
    assert (feed.take(1), feed.take(1)) == ([str(tmp_path / "note.md")], [])
    feed.close()


def test_on_another_disk_only_a_large_store_is_watched(tmp_path, monkeypatch):
    monkeypatch.setattr(inotify, "_LOCAL_FILE_SYSTEMS", set())
    feed = ChangeFeed([tmp_path])
    assert [feed.take(count) for count in (1, 1, 5000)] == [None] * 3
    (tmp_path / "note.md").touch()
    eventually(lambda: feed.take(5000) == [str(tmp_path / "note.md")], seconds=10)
    feed.close()
