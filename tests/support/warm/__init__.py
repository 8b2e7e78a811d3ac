"""Starting `brain` without waiting for its imports, which are most of a short command's time.

A server imports Brain once, and forks for each command. The command still runs in a process of its
own, with its caller's streams, folder and variables. A test of start-up itself, or one that
signals or measures the process, runs plain `brain`. So do all tests with BRAIN_TESTS_COLD=1.
"""

import atexit
import os
import shutil
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

from support.environment import isolated_environment

_FORKING = Path(__file__).with_name("forking.py")
_IS_WANTED = sys.platform == "linux" and not os.environ.get("BRAIN_TESTS_COLD")
# Python or an import reads these, so it is too late to change them in a fork.
_READ_AT_START = ("PYTHON", "LANG", "LC_", "TZ", "HF_", "TMP", "GIT_PYTHON")


def brain_command(env=None):
    """What to run in place of `brain`, given the variables that are added to this test's."""
    usual = isolated_environment(Path.home())
    if not _IS_WANTED or _at_start({**os.environ, **(env or {})}) != _at_start(usual):
        return ["brain"]
    return [sys.executable, "-I", "-S", str(_FORKING), "run", _server()]


def warm_the_launcher(monkeypatch):
    """Also for the hooks, servers and workers that an agent's client starts."""
    if _IS_WANTED:
        monkeypatch.setenv("PYTHONPATH", str(_FORKING.parent))
        monkeypatch.setenv("BRAIN_TESTS_SERVER", _server())


def _at_start(variables):
    programs = [shutil.which(name, path=variables.get("PATH")) for name in ("brain", "git")]
    return programs, {
        name: value
        for name, value in variables.items()
        if name.startswith(_READ_AT_START) and value != str(_FORKING.parent)
    }


@cache
def _server():
    """Its address. It ends when its input closes, as that does with this process."""
    folder = Path(tempfile.mkdtemp(prefix="brain-warm-"))
    atexit.register(shutil.rmtree, folder)
    server = subprocess.Popen(
        [sys.executable, "-P", _FORKING, "serve", folder / "socket"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        cwd=folder,
        env=isolated_environment(folder),
    )
    assert server.stdout.readline() == b"ready\n"
    atexit.register(server.communicate)
    return str(folder / "socket")
