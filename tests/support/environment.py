"""The clean environment that tests and the programs they start run in."""

import atexit
import os
import shutil
import sys
import tempfile
from functools import cache
from pathlib import Path

from filelock import FileLock

REPOSITORY = Path(__file__).parents[2]
TOOLS = REPOSITORY / ".tools"

# What the operating system and a model download need. Nothing else is inherited.
_KEPT_NAMES = {"PATH", "SYSTEMROOT", "COMSPEC", "PATHEXT", "TEMP", "TMP", "TMPDIR", "CI"}
_KEPT_PREFIXES = ("HF_HUB_", "SSL_CERT_", "REQUESTS_CA_", "PYTEST_")
_INHERITED = {
    name: value
    for name, value in os.environ.items()
    if name in _KEPT_NAMES or name.startswith(_KEPT_PREFIXES)
}


@cache
def _path_without_claude():
    """PATH, with the developer's own Claude Code, and its account, out of reach."""
    folders = []
    for folder in _INHERITED["PATH"].split(os.pathsep):
        if shutil.which("claude", path=folder):
            stand_in = tempfile.mkdtemp(prefix="brain-path-")
            atexit.register(shutil.rmtree, stand_in)
            for program in Path(folder).iterdir():
                if program.stem != "claude":
                    Path(stand_in, program.name).symlink_to(program)
            folder = stand_in
        folders.append(folder)
    return folders


def isolated_environment(home):
    return {
        **_INHERITED,
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), *_path_without_claude()]),
        "HOME": str(home),
        "USERPROFILE": str(home),
        "LANG": "C.UTF-8",
        "GIT_CONFIG_NOSYSTEM": "1",
        "BRAIN_HOME": str(home / "brain"),
        "BRAIN_MODEL": "off",
        # Tests drain the job table themselves, unless they ask for the `real_worker` fixture.
        "BRAIN_WORKER": "off",
    }


def wait_for_worker(brain_home):
    """Let a running worker finish, so that it does not outlive its test."""
    if (brain_home / "worker.lock").exists():
        with FileLock(brain_home / "worker.lock", timeout=60):
            pass
