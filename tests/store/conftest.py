import pytest

from brain.service import Brain, modes
from support.commands import git


@pytest.fixture
def team(project):
    (project / "app.py").write_text("print(1)\n")
    git(project, "add", ".")
    git(project, "commit", "-m", "start")
    modes.make_team(project)
    with Brain.open(project) as brain:
        yield brain
