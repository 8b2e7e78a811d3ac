from contextlib import ExitStack

import pytest

from brain.service import Brain
from support.commands import git
from support.machines import Machine


@pytest.fixture
def remote(tmp_path):
    git(tmp_path, "init", "-q", "--bare", "-b", "main", "remote.git")
    return tmp_path / "remote.git"


@pytest.fixture
def machine(tmp_path, remote):
    """Makes a project folder with a store of its own, which has not joined the remote yet."""
    with ExitStack() as opened:

        def make(name):
            git(tmp_path, "init", "-q", name)
            return Machine(opened.enter_context(Brain.open(tmp_path / name)), remote)

        yield make


@pytest.fixture
def pair(machine):
    """Two machines that agree on one memory, `deploy`."""
    desk, laptop = machine("desk"), machine("laptop")
    desk.save("deploy", "build\n\ntest\n\nship", tags=("ops", "old"))
    desk.join()
    laptop.join()
    return desk, laptop
