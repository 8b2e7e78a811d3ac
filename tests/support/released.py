"""Running the release that wrote format 1, from this repository's own history."""

import atexit
import os
import shutil
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

import pytest

from support.environment import REPOSITORY

FORMAT_1 = "5c4c432"


@cache
def released_source():
    """The folder that holds its `brain` package."""
    folder = Path(tempfile.mkdtemp(prefix="brain-released-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    archive = ["git", "-c", "safe.directory=*", "archive", "-o", folder / "source.zip", FORMAT_1]
    if subprocess.run([*archive, "backend", "prompts"], cwd=REPOSITORY).returncode:
        pytest.skip(f"this clone lacks commit {FORMAT_1}")
    shutil.unpack_archive(folder / "source.zip", folder)
    return folder / "backend"


def run_released(*arguments, env=None, **options):
    result = subprocess.run(
        [sys.executable, "-m", "brain", *map(str, arguments)],
        capture_output=True,
        encoding="utf-8",
        env={**os.environ, "PYTHONPATH": str(released_source()), **(env or {})},
        stdin=subprocess.DEVNULL,
        **options,
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result
