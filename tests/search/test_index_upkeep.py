import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from brain.errors import StoreError
from brain.search import keywords
from brain.search.keywords import KeywordIndex


def test_every_index_sees_edits_and_removals(either_mode, corpus, open_index, find):
    other = open_index()
    corpus.save("queue", "uses redis")
    assert find("redis") == find("redis", index=other) == ["queue"]
    corpus.save("queue", "uses kafka")
    assert find("kafka", index=other) == find("kafka") == ["queue"]
    assert find("redis") == []
    corpus.remove("queue")
    assert find("kafka") == find("kafka", index=other) == []


def test_vectors_written_by_another_index_are_seen(real_model, corpus, open_index, find):
    corpus.save("note", "uses redis")
    assert find("truck") == []
    corpus.save("note", "lock the vehicle")
    open_index().sync()
    assert find("truck") == ["note"]


def test_only_changes_are_indexed(either_mode, corpus, open_index):
    corpus.save("first", "one")
    open_index().sync()
    corpus.delivered.clear()
    open_index().sync()
    assert corpus.delivered == []
    corpus.save("second", "two")
    open_index().sync()
    assert set(corpus.delivered) == {"second"}


def test_a_new_epoch_rebuilds(either_mode, corpus, find):
    corpus.save("before", "vehicle")
    assert find("vehicle") == ["before"]
    corpus.epoch, corpus.log = "second", []
    corpus.save("after", "vehicle")
    assert find("vehicle") == ["after"]


def test_a_new_format_rebuilds(corpus, open_index, monkeypatch):
    corpus.save("note", "text")
    open_index().sync()
    monkeypatch.setattr(keywords, "FORMAT", keywords.FORMAT + 1)
    open_index().sync()
    assert corpus.delivered == ["note", "note"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows protects mapped files")
@pytest.mark.parametrize(
    "damage",
    [
        Path.unlink,
        lambda file: file.write_bytes(b""),
        lambda file: file.write_bytes(file.read_bytes()[: file.stat().st_size // 2]),
        lambda file: file.write_bytes(b"?" * file.stat().st_size),
    ],
    ids=["deleted", "emptied", "halved", "overwritten"],
)
def test_damage_under_a_running_index_is_repaired(real_model, corpus, find, tmp_path, damage):
    corpus.save("fleet", "lock the vehicle")
    corpus.save("cache", "uses redis")
    assert find("truck") == ["fleet"]
    for pattern in ["*.sqlite", "*.idx", "*.store", "meta.json", "manifest.json", ".managed.json"]:
        damage(next((tmp_path / "index").rglob(pattern)))
        assert (find("truck"), find("redis")) == (["fleet"], ["cache"]), pattern
        corpus.save("extra", pattern)
        assert find(pattern)[0] == "extra"
    shutil.rmtree(tmp_path / "index")
    assert find("truck") == ["fleet"]


WRITER = """
import sys, time
from pathlib import Path
from brain.memory.corpus import Revision
from brain.memory.model import Memory
from brain.search.index import SearchIndex
from brain.search.models import Models

class Stalling:
    calls = 0
    def revision(self):
        return Revision("first", 2)
    def changes_since(self, number):
        self.calls += 1
        yield "fleet", Memory("fleet", "lock the vehicle", path="fleet")
        if self.calls == int(sys.argv[2]):
            print("writing", flush=True)
            time.sleep(60)

folder = Path(sys.argv[1])
SearchIndex(folder / "index", Stalling(), Models(folder / "models")).sync()
"""


@pytest.mark.parametrize("stage", ["1", "2"], ids=["keywords", "vectors"])
def test_a_writer_killed_midway_leaves_nothing_stuck(real_model, corpus, find, tmp_path, stage):
    corpus.save("cache", "uses redis")
    assert find("redis") == ["cache"]
    corpus.save("fleet", "lock the vehicle")
    command = [sys.executable, "-c", WRITER, tmp_path, stage]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as writer:
        try:
            assert writer.stdout.readline() == "writing\n"
        finally:
            writer.kill()
    assert find("vehicle") == find("truck") == ["fleet"]


def test_an_unwritable_folder_is_named(open_index, tmp_path):
    (tmp_path / "index").write_text("a file is in the way")
    with pytest.raises(StoreError, match="cannot write the search index in"):
        open_index().sync()


def test_statistics_count_current_memories_only(corpus, open_index, tmp_path):
    corpus.save("a", "retry payments")
    corpus.save("b", "retry uploads")
    corpus.save("c", "payments", status="archived")
    open_index().sync()
    corpus.save("b", "payment limits")
    open_index().sync()
    reader = KeywordIndex(tmp_path / "index" / "keywords")
    assert reader.statistics("the payment upload") == ({"payment": 2, "upload": 0}, 2)
    assert KeywordIndex(tmp_path / "absent").statistics("payment") == ({"payment": 0}, 0)


def test_a_hook_can_search_without_slow_imports(corpus, open_index, tmp_path):
    corpus.save("cache", "uses redis")
    open_index().sync()
    script = """
import pathlib, sys
from brain.search.keywords import KeywordIndex
from brain.search.query import Filters
print(KeywordIndex(pathlib.Path(sys.argv[1])).search("redis", Filters(), 1)[0].path)
print(*{"numpy", "dataclasses", "filelock", "logging", "tempfile"} & set(sys.modules))
"""
    command = [sys.executable, "-c", script, tmp_path / "index" / "keywords"]
    assert subprocess.check_output(command, text=True).split() == ["cache"]
