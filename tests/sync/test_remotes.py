"""Joining remotes of every kind, and the ways in which one can fail."""

import os
import signal
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from brain.api.syncing import SyncError, sync_all
from brain.errors import StoreError
from brain.memory.model import Memory
from brain.service.health import check_health
from brain.store.sync.remote import Remote, without_credentials
from support.commands import eventually, git, run, run_json, stub_program
from support.machines import settle
from support.programs import posix_only

# Dies as `kill -9` would leave it, once the files are in place or after the first of them.
KILLED_SYNC = """
import os, signal, sys
from pathlib import Path
from brain.service import Brain
from brain.api.syncing import sync_all
from brain.store.sync import incoming

step = getattr(incoming, sys.argv[1])
def last_step(*arguments, **options):
    step(*arguments, **options)
    os.kill(os.getpid(), signal.SIGKILL)
setattr(incoming, sys.argv[1], last_step)
sync_all(Brain.open(Path.cwd()))
"""


def publish(remote, files, branch="main"):
    """Commit files to the remote with plain git. A Path as content makes a symbolic link."""
    clone = remote.with_name("clone")
    git(remote.parent, "clone", "-q", remote, clone)
    for name, content in files.items():
        (file := clone / name).parent.mkdir(exist_ok=True)
        file.symlink_to(content) if isinstance(content, Path) else file.write_text(content)
    git(clone, "add", "-A")
    git(clone, "commit", "-qm", "elsewhere")
    git(clone, "push", "-q", "origin", f"HEAD:refs/heads/{branch}")
    return clone


def sync_findings(machine):
    return [finding for finding in check_health(machine.brain) if finding.topic == "sync"]


def test_the_command_joins_a_remote_with_another_history_and_branch(machine, remote):
    git(remote, "symbolic-ref", "HEAD", "refs/heads/trunk")
    publish(remote, {"knowledge/theirs.md": "Theirs"}, "trunk")
    desk = machine("desk")
    desk.save("ours")
    assert run_json("sync", cwd=desk.folder)["synced"] is False

    synced = run_json("sync", "../remote.git", cwd=desk.folder)

    assert (synced["synced"], synced["received"], synced["pushed"]) == (True, ["theirs"], True)
    assert desk.names() == ["ours", "theirs"]
    assert git(remote, "branch", "--format=%(refname:short)") == "trunk\n"
    settle(desk)


def test_an_empty_remote_gets_the_branch_that_it_expects(machine, remote):
    git(remote, "symbolic-ref", "HEAD", "refs/heads/master")
    desk = machine("desk")
    desk.save("first")
    desk.join()
    assert "About first" in git(remote, "show", "HEAD:knowledge/first.md")


def test_the_personal_store_has_a_remote_of_its_own(brain, remote):
    brain.create(Memory("mine", "Short answers", personal=True))
    run("sync", "--personal", remote)
    brain.create(Memory("later", "No emoji", personal=True))
    brain.create(Memory("projects", "Port 8080"))

    assert [synced.pushed for synced in sync_all(brain)] == [True]
    assert git(remote, "ls-tree", "--name-only", "HEAD:knowledge") == "later.md\nmine.md\n"


def test_a_team_store_is_never_pushed(project, remote):
    git(project, "remote", "add", "origin", remote)
    run("init", "--team", "--yes")

    assert "never pushed or pulled" in run("sync").stdout
    assert "never pushed or pulled" in run("sync", remote, status=1).stderr
    assert git(remote, "branch") == ""


def test_an_mcp_brain_store_syncs_with_its_own_origin(machine, remote, monkeypatch):
    store = publish(remote, {"knowledge/old.md": "Old", ".index_cache.pkl": "cache"})
    laptop = machine("laptop")
    laptop.save("new")
    laptop.join()
    monkeypatch.setenv("MCP_BRAIN_DIR", str(store))
    desk = machine("desk")

    settle(desk, laptop)

    assert (desk.root, desk.names()) == (store, ["new", "old"])
    assert not (laptop.root / ".index_cache.pkl").exists()


def test_a_wrong_address_changes_nothing(pair, tmp_path):
    desk, _ = pair
    git(tmp_path, "init", "-q", "--bare", "-b", "main", "code.git")
    publish(code := tmp_path / "code.git", {"app.py": "print()"})

    for url, reason in ((code, "no memories"), (tmp_path / "typo", "typo")):
        with pytest.raises(StoreError, match=reason):
            desk.join(url)

    assert desk.sync().remote == str(desk.remote)
    assert git(code, "log", "--format=%s") == "elsewhere\n"


def test_a_rejected_push_is_a_failure_until_it_is_accepted(pair, remote):
    desk, _ = pair
    (hook := remote / "hooks/pre-receive").write_text("#!/bin/sh\necho over quota; exit 1\n")
    hook.chmod(0o755)
    desk.save("new")

    assert "over quota" in run("sync", cwd=desk.folder, status=1).stderr
    [finding] = sync_findings(desk)
    assert finding.level == "warning"
    assert "over quota" in finding.detail

    hook.unlink()
    assert desk.sync().pushed
    assert [finding.level for finding in sync_findings(desk)] == ["ok"]


def test_losing_the_race_to_push_merges_again(pair, monkeypatch):
    desk, laptop = pair
    desk.save("slow")
    laptop.save("quick")
    push = Remote.push

    def push_second(self, commit):
        monkeypatch.setattr(Remote, "push", push)
        laptop.sync()
        push(self, commit)

    monkeypatch.setattr(Remote, "push", push_second)

    assert desk.sync().received == ["quick"]
    assert git(desk.remote, "rev-parse", "HEAD") == desk.git("rev-parse", "HEAD")


def test_a_hanging_remote_delays_no_save_and_leaves_no_process(pair, tmp_path, monkeypatch):
    desk, _ = pair
    pid = tmp_path / "pid"
    stub_program(tmp_path / "bin", "ssh", f"sleep 600 & echo $! > {pid}; wait", monkeypatch)
    desk.git("remote", "set-url", "origin", "localhost:memories.git")
    monkeypatch.setattr("brain.store.sync.remote.TIMEOUT_SECONDS", 1)

    with pytest.raises(SyncError, match="git fetch did not finish"):
        desk.sync()
    state = ["ps", "-o", "stat=", "-p", pid.read_text().strip()]
    eventually(lambda: subprocess.run(state, capture_output=True).stdout[:1] in (b"", b"Z"))

    pid.unlink()
    with subprocess.Popen(["brain", "sync"], cwd=desk.folder, stderr=subprocess.DEVNULL) as hanging:
        eventually(lambda: pid.exists() and pid.read_text())
        desk.save("meanwhile")
        assert hanging.poll() is None
        os.kill(int(pid.read_text()), signal.SIGTERM)
    assert hanging.returncode == 1


def test_a_login_is_neither_asked_for_nor_shown(pair, tmp_path, home, monkeypatch):
    class Refusing(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(401)
            self.send_header("WWW-Authenticate", "Basic")
            self.end_headers()

    desk, _ = pair
    stub_program(tmp_path / "bin", "ask", f"touch {tmp_path / 'asked'}", monkeypatch)
    for variable in ("GIT_ASKPASS", "SSH_ASKPASS"):
        monkeypatch.setenv(variable, "ask")
    with HTTPServer(("127.0.0.1", 0), Refusing) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        for login in ("hunter2", "me:hunter2"):
            url = f"http://{login}@127.0.0.1:{server.server_port}/m.git"
            desk.git("remote", "set-url", "origin", url)
            with pytest.raises(SyncError, match=r"127\.0\.0\.1") as failure:
                desk.sync()
            assert "hunter2" not in f"{failure.value} {list(check_health(desk.brain))}"
        server.shutdown()
    assert not (tmp_path / "asked").exists()


@pytest.mark.parametrize(
    ("url", "message", "shown"),
    [
        (
            "https://me:a/b@host/x",
            "no access to 'https://me:a/b@host/x'",
            "no access to 'https://host/x'",
        ),
        (
            "https://host/x?token=abc",
            "'https://host/x?token=abc' is gone",
            "'https://host/x' is gone",
        ),
        ("ssh://me:p%21w@host/x", "me:p!w@host: denied", "***:***@host: denied"),
        ("ssh://git@host/x", "git fetch: ssh://git@host/x", "git fetch: ssh://git@host/x"),
    ],
)
def test_credentials_are_removed_in_every_spelling(url, message, shown):
    assert without_credentials(message, url) == shown


def test_a_program_in_a_copied_stores_config_waits_for_a_sync_by_hand(pair):
    desk, _ = pair
    desk.git("config", "remote.origin.uploadpack", "git-upload-pack")

    with pytest.raises(SyncError, match=r"remote\.origin\.uploadpack"):
        desk.sync()
    sync_all(desk.brain, by_hand=True)
    assert desk.sync().pushed is False


def test_the_users_own_merge_is_left_alone(pair):
    desk, laptop = pair
    desk.brain.update("deploy", content="one")
    desk.sync()
    laptop.brain.update("deploy", content="two")
    laptop.git("pull", "--no-rebase", check=False)
    before = laptop.files()

    with pytest.raises(SyncError, match="a merge is in progress"):
        laptop.sync()

    assert (laptop.root / ".git/MERGE_HEAD").exists()
    assert laptop.files() == before


def test_a_side_branch_stays_out_of_the_main_one(pair, remote, monkeypatch):
    desk, _ = pair
    fetch = Remote.fetch

    def fetch_slowly(self):
        monkeypatch.setattr(Remote, "fetch", fetch)
        desk.git("switch", "-c", "trial")
        desk.save("idea")
        return fetch(self)

    monkeypatch.setattr(Remote, "fetch", fetch_slowly)
    with pytest.raises(SyncError, match="switched"):
        desk.sync()
    desk.sync()

    assert git(remote, "diff", "--name-only", "main", "trial") == "knowledge/idea.md\n"


def test_a_secret_typed_by_hand_stays_here(pair):
    desk, _ = pair
    (desk.root / "knowledge/db.md").write_text("Use postgres://app:s3cr3tPassw0rd@db/app\n")

    assert desk.sync().held == ["knowledge/db.md"]
    assert git(desk.remote, "ls-tree", "--name-only", "HEAD:knowledge") == "deploy.md\n"


def test_incoming_links_never_reach_the_disk(pair, remote, tmp_path):
    desk, _ = pair
    (outside := tmp_path / "outside").mkdir()
    publish(remote, {"inbox": outside, "knowledge/link.md": outside, "knowledge/ok.md": "Fine"})

    desk.sync()
    desk.save("proposal", status="inbox")
    desk.sync()

    assert desk.names() == ["deploy", "ok", "proposal"]
    assert not any(path.is_symlink() for path in desk.root.rglob("*"))
    assert list(outside.iterdir()) == []
    assert "About proposal" in git(remote, "show", "HEAD:inbox/proposal.md")


@pytest.mark.parametrize("folder", ["..", "GIT~1"])
def test_an_incoming_path_that_leaves_the_store_is_refused(pair, remote, folder):
    desk, _ = pair
    notes = git(remote, "rev-parse", "HEAD:knowledge").strip()
    listing = f"{git(remote, 'ls-tree', 'HEAD')}040000 tree {notes}\t{folder}\n"
    tree = subprocess.check_output(["git", "-C", remote, "mktree"], input=listing, text=True)
    commit = git(remote, "commit-tree", "-p", "HEAD", "-m", "odd", tree.strip())
    git(remote, "update-ref", "HEAD", commit.strip())

    with pytest.raises(SyncError, match=r"deploy\.md"):
        desk.sync()

    assert not (desk.root / folder / "deploy.md").exists()


@pytest.mark.parametrize("step", ["write_if_unchanged", "check_out"])
@posix_only
def test_a_killed_sync_is_finished_by_the_next(pair, step):
    desk, laptop = pair
    desk.brain.update("deploy", content="Monday")
    desk.save("extra")
    desk.sync()
    laptop.brain.update("deploy", content="Friday")

    killed = subprocess.run([sys.executable, "-c", KILLED_SYNC, step], cwd=laptop.folder)
    assert killed.returncode == -signal.SIGKILL
    settle(laptop, desk)

    assert sorted(memory.content for memory in desk.brain.memories()) == ["", "Friday", "Monday"]
