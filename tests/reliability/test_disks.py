"""A full disk and a read-only store, for root and for an ordinary user alike."""

import ctypes
import os
import resource
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from brain.memory.model import Memory
from support.commands import git, run
from support.hooks import Claude

_PR_CAPBSET_DROP, _CAP_DAC_OVERRIDE = 24, 1


def test_a_full_disk(tmp_path):
    """On a real one of 4 MB, where this process may mount that in a namespace of its own."""
    mounted = ["unshare", "-rm", "sh", "-c", 'mount -t tmpfs -o size=4m x "$0" && "$@"', tmp_path]
    with suppress(FileNotFoundError):
        if subprocess.run([*mounted, "true"], capture_output=True).returncode == 0:
            tests = {**os.environ, "PYTHONPATH": str(Path(__file__).parents[1])}
            subprocess.run([*mounted, sys.executable, __file__, tmp_path], env=tests, check=True)
            return
    outlive_a_full_disk(tmp_path, is_small=False)


def outlive_a_full_disk(disk, *, is_small):
    os.environ["BRAIN_HOME"] = str(disk / "state")
    project, filler = disk / "shop", disk / "filler"
    git(disk, "init", "shop")
    run("add", "Use pnpm", "--kind", "dont", cwd=project)
    run("show", "use-pnpm", cwd=project)
    full = {"cwd": project}
    if is_small:
        with suppress(OSError):
            filler.write_bytes(bytes(5 << 20))
    else:
        full["preexec_fn"] = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (16, 16))

    complaint = run("add", "Second", status=1, **full).stderr
    assert complaint.count("\n") == 1
    assert ("No space left" if is_small else "File too large") in complaint, complaint
    assert_still_read(project, full)

    filler.unlink(missing_ok=True)
    assert_saves_again(project)


def test_a_read_only_store(project, brain):
    def obey_permissions():
        if os.geteuid() == 0:
            assert ctypes.CDLL(None).prctl(_PR_CAPBSET_DROP, _CAP_DAC_OVERRIDE, 0, 0, 0) == 0

    brain.create(Memory("use-pnpm", "Use pnpm", kind="dont"))
    locked = {"preexec_fn": obey_permissions}
    subprocess.run(["chmod", "-R", "a-w", brain.store.root], check=True)
    try:
        for change in (("add", "Second"), ("forget", "use-pnpm")):
            complaint = run(*change, status=1, **locked).stderr
            assert "Permission denied" in complaint and complaint.count("\n") == 1
        assert_still_read(project, locked)
    finally:
        subprocess.run(["chmod", "-R", "u+w", brain.store.root], check=True)
    assert_saves_again(project)


def assert_still_read(project, options):
    assert "use-pnpm" in run("search", "pnpm", **options).stdout
    start = Claude(project).payload("SessionStart", source="startup").decode()
    assert "Use pnpm" in run("hook", input=start, **options).stdout


def assert_saves_again(project):
    assert run("add", "Second", cwd=project).stderr == ""
    store = project / ".brain"
    assert git(store, "status", "--porcelain") + git(store, "fsck", "--no-dangling") == ""
    assert sorted(os.listdir(store / "knowledge")) == ["second.md", "use-pnpm.md"]


if __name__ == "__main__":
    outlive_a_full_disk(Path(sys.argv[1]), is_small=True)
