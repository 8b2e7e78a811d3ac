import hashlib
import os
import shutil
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from brain.search import loader
from brain.search.models import ENGLISH, MULTILINGUAL, RETRY_AFTER_SECONDS, Models
from support.models import english_model_folder


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Put a real model in the cache under a hub id, as a finished download would."""
    monkeypatch.delenv("BRAIN_MODEL")
    source = english_model_folder()
    return lambda hub_id: shutil.copytree(source, tmp_path / "models" / hub_id.replace("/", "--"))


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """A hub on loopback that serves the ids in `hub.offered`; `hub.fetch()` runs the client."""
    folder = english_model_folder()

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            hub_id, _, name = self.path[1:].partition("/resolve/main/")
            server.asked.append(hub_id)
            body = (folder / name).read_bytes() if hub_id in server.offered else b""
            body = body[: len(body) // 2] if name in server.cut_off else body
            self.send_response(200 if body else 403)
            self.send_header("Content-Length", str(len(body)))
            self.send_header("ETag", f'"{hashlib.sha256(body).hexdigest()}"')
            self.send_header("X-Repo-Commit", "0" * 40)
            self.end_headers()
            return body

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

    # The hub's client reads its address on import, hence a process of its own.
    script = "import sys, pathlib; from brain.search.models import Models;"
    script += "Models(pathlib.Path(sys.argv[1])).fetch(False, False)"
    command = [sys.executable, "-c", script, tmp_path / "models"]
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.offered, server.asked, server.cut_off = [], [], []
        server.fetch = lambda: subprocess.run(command, capture_output=True, text=True)
        monkeypatch.delenv("BRAIN_MODEL")
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever).start()
        yield server
        server.shutdown()


def test_a_refused_model_falls_back_and_is_used_without_a_restart(hub, corpus, find, open_index):
    corpus.save("fleet", "lock the vehicle")
    assert (find("truck"), open_index().model_status().state, hub.asked) == ([], "missing", [])
    hub.offered = [ENGLISH[1]]
    fetched = hub.fetch()
    assert (fetched.returncode, fetched.stdout) == (0, ""), fetched.stderr
    assert list(dict.fromkeys(hub.asked)) == list(ENGLISH)
    assert open_index().model_status() == ("ready", ENGLISH[1], False)
    assert find("truck") == ["fleet"]


def test_a_failed_download_is_not_retried_for_a_while(hub, tmp_path):
    assert "403" in hub.fetch().stderr.splitlines()[-1]
    hub.asked.clear()
    assert "cannot download" in hub.fetch().stderr.splitlines()[-1]
    models = Models(tmp_path / "models")
    assert (models.status(False).state, hub.asked) == ("failed", [])
    long_ago = time.time() - RETRY_AFTER_SECONDS - 1
    os.utime(next((tmp_path / "models").glob("*.failed")), (long_ago, long_ago))
    assert models.status(False).state == "missing"


def test_half_a_download_is_never_installed(hub, corpus, find, tmp_path):
    corpus.save("fleet", "lock the vehicle")
    hub.offered, hub.cut_off = [ENGLISH[1]], ["model.safetensors"]
    assert "cannot download the model" in hub.fetch().stderr.splitlines()[-1]
    assert (find("vehicle"), find("truck")) == (["fleet"], [])

    os.utime(next((tmp_path / "models").glob("*.failed")), (0, 0))
    left_by_a_kill = tmp_path / "models/staging/download/model.safetensors"
    left_by_a_kill.parent.mkdir(parents=True)
    left_by_a_kill.write_bytes(b"half")
    hub.cut_off = []
    assert hub.fetch().returncode == 0
    assert find("truck") == ["fleet"] and not left_by_a_kill.exists()


def test_a_tenth_in_another_language_asks_for_the_other_model(install, corpus, find, open_index):
    install(ENGLISH[0])
    corpus.save("japanese", "本番では認証が必要")
    for number in range(10):
        corpus.save(f"note{number}", "lock the vehicle")
    index = open_index()
    assert index.model_status() == ("ready", ENGLISH[0], False)
    corpus.remove("note0")
    assert index.model_status() == ("missing", f"{MULTILINGUAL[0]} is not downloaded yet", True)
    assert len(find("truck")) == 9


def test_a_damaged_download_counts_as_missing(install, corpus, find, open_index):
    (install(ENGLISH[0]) / "model.safetensors").write_bytes(b"half")
    corpus.save("fleet", "lock the vehicle")
    assert find("vehicle") == ["fleet"]
    assert open_index().model_status().state == "missing"
    install(ENGLISH[0])
    assert find("truck") == ["fleet"]


@pytest.mark.parametrize("exists", [True, False])
def test_a_bad_folder_is_reported_and_left_alone(
    corpus, find, open_index, tmp_path, monkeypatch, exists
):
    folder = tmp_path / "mine"
    if exists:
        folder.mkdir()
        (folder / "pytorch_model.bin").write_bytes(b"not read")
    monkeypatch.setenv("BRAIN_MODEL", str(folder))
    corpus.save("fleet", "lock the vehicle")
    index = open_index()
    assert find("vehicle", index=index) == ["fleet"]
    assert index.model_status().state == "failed"
    assert str(folder) in index.model_status().detail
    assert folder.exists() is exists


def test_keywords_answer_while_a_model_loads(real_model, corpus, find, open_index, monkeypatch):
    load, released, threads = Models.load, threading.Event(), []

    def slow_load(models, folder):
        threads.append(threading.current_thread())
        released.wait(60)
        return load(models, folder)

    monkeypatch.setattr(Models, "load", slow_load)
    monkeypatch.setattr(loader, "PATIENCE_SECONDS", 0.05)
    corpus.save("fleet", "lock the vehicle")
    index = open_index(wait_for_model=False)
    assert (find("vehicle", index=index), find("truck", index=index)) == (["fleet"], [])
    released.set()
    (thread,) = threads
    thread.join()
    assert find("truck", index=index) == ["fleet"]
