"""Git's hook variables stay in the caller's environment, and reach none of our git commands."""

import os
import subprocess
import sys

from brain.store.git.running import run_git
from support.commands import git

SCRIPT = """
import os, pathlib
before = dict(os.environ)
import brain.service
from brain.store.git.running import run_git
run_git(pathlib.Path(), "version")
print(sorted(before.items() ^ os.environ.items()))
"""


def test_importing_brain_and_running_git_leave_the_environment_alone(tmp_path):
    inherited = os.environ | {"GIT_DIR": str(tmp_path), "GIT_INDEX_FILE": str(tmp_path / "index")}
    printed = subprocess.check_output([sys.executable, "-c", SCRIPT], env=inherited, text=True)
    assert printed.strip() == "[]"


def test_git_ignores_variables_that_are_set_after_the_import(project, tmp_path, monkeypatch):
    (project / "a.txt").touch()
    git(project, "add", "a.txt")
    monkeypatch.setenv("GIT_DIR", str(tmp_path / "elsewhere"))
    monkeypatch.setenv("GIT_INDEX_FILE", str(tmp_path / "index"))
    assert b"a.txt" in run_git(project, "ls-files")
