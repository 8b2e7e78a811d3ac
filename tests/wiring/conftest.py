import os
import shutil
import sys
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def no_installed_agents(home, monkeypatch):
    """A PATH with Brain and git, but none of the developer's agents."""
    tools = home / "tools"
    tools.mkdir()
    for name in ("git", "sh", "bash"):
        (tools / name).symlink_to(shutil.which(name))
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{tools}")


@pytest.fixture
def without_brain(home, tmp_path):
    """The environment of a host that knows nothing of Brain's PATH or BRAIN_HOME."""
    return {"PATH": str(home / "tools"), "HOME": str(tmp_path)}
