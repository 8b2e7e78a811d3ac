"""What a sync must not do unasked: undo a force-push, or talk to a stranger's remote."""

import shutil

import pytest

from brain.api.syncing import RemoteRewrittenError
from brain.frontends.worker import drain
from brain.service import history
from support.commands import git, run, subjects
from support.machines import settle


@pytest.fixture
def purged(pair):
    """The desk has force-pushed `leak` out of history, which the laptop still has."""
    desk, laptop = pair
    settle(desk, laptop)
    desk.save("leak", "The customer is Initech")
    settle(desk, laptop)
    desk.git("reset", "--hard", "HEAD~")
    desk.git("push", "--force", "origin", "HEAD:main")
    return pair


def everything_on(remote):
    return git(remote, "log", "--all", "--patch")


def test_a_purge_stops_every_sync_until_the_user_answers(purged, remote):
    desk, laptop = purged
    laptop.save("unsent")
    laptop.git("fetch")  # Which must not pass for an answer.
    drain()
    with pytest.raises(RemoteRewrittenError):
        laptop.join()
    question = run("sync", cwd=laptop.folder, status=1).stderr

    assert "rewritten, which removed leak" in question and "--if-rewritten follow" in question
    assert "rewritten" in run("doctor", cwd=laptop.folder).stdout
    assert "Initech" not in everything_on(remote)

    answer = run("sync", "--if-rewritten", "follow", cwd=laptop.folder)
    assert "Removed here too, with their history: leak" in answer.stdout
    settle(desk, laptop)
    assert laptop.names() == ["deploy", "unsent"]
    assert "Initech" not in everything_on(remote)


def test_an_edit_of_the_purged_memory_stays_on_this_machine(purged, remote):
    _, laptop = purged
    laptop.brain.update("leak", content="The customer is Initech, of Texas")
    result = run("sync", "--if-rewritten", "follow", cwd=laptop.folder)

    assert "`brain history leak`" in result.stderr
    assert "Initech" not in everything_on(remote)
    assert "of Texas" in history.history(laptop.brain, "leak")[0].text


def test_a_mistaken_force_push_can_be_undone(purged):
    desk, laptop = purged
    run("sync", "--if-rewritten", "resend", cwd=laptop.folder)
    settle(desk, laptop)
    assert desk.names() == ["deploy", "leak"]


def test_a_remote_that_was_emptied_is_not_filled_unasked(pair, remote):
    desk, _ = pair
    git(remote, "update-ref", "-d", "refs/heads/main")
    assert "has been emptied" in run("sync", cwd=desk.folder, status=1).stderr
    assert everything_on(remote) == ""


def test_a_store_that_arrives_with_a_remote_waits_for_consent(pair, remote, project):
    desk, _ = pair
    shutil.copytree(desk.root, project / ".brain")
    run("add", "Private")
    drain()
    assert "create: private" not in subjects(remote)
    assert f"{remote}, which you have not accepted" in run("doctor").stdout

    run("sync")
    run("add", "Later")
    drain()
    assert {"create: later", "create: private"} <= set(subjects(remote))


def test_consent_does_not_extend_to_another_address(pair, tmp_path):
    desk, _ = pair
    git(tmp_path, "init", "--bare", "other.git")
    desk.git("remote", "set-url", "origin", tmp_path / "other.git")
    desk.save("private")
    drain()
    assert everything_on(tmp_path / "other.git") == ""
