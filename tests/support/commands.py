"""Running `brain` and git as a user would."""

import json
import os
import subprocess
import time

import psutil
import pytest

from support.warm import brain_command


def run(*arguments, status=0, env=None, **options):
    result = subprocess.run(
        [*(["brain"] if "preexec_fn" in options else brain_command(env)), *map(str, arguments)],
        capture_output=True,
        encoding="utf-8",
        env={**os.environ, **(env or {})},
        timeout=120,
        **({"stdin": subprocess.DEVNULL} if "input" not in options else {}),
        **options,
    )
    assert result.returncode == status, result.stdout + result.stderr
    return result


def run_json(*arguments, **options):
    return json.loads(run(*arguments, "--json", **options).stdout)


def git(folder, *arguments, check=True):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    command = ["git", "-C", str(folder), "-c", "core.quotePath=false", *identity, *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=check).stdout


def subjects(folder):
    return git(folder, "log", "--format=%s").splitlines()


def eventually(condition, seconds=40):
    """Wait for something that another process does."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result


def stub_program(folder, name, script, monkeypatch):
    """Put a shell script first on PATH."""
    if os.name == "nt":
        pytest.skip("Windows does not run shell scripts")
    folder.mkdir(exist_ok=True)
    (folder / name).write_text(f"#!/bin/sh\n{script}\n")
    (folder / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(folder), prepend=os.pathsep)


def is_running(pid):
    """A zombie, which in a container may never be collected, has ended."""
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
