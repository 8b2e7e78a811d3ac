"""A project whose git tracks its store, and what its user can see of it."""

from support.commands import git


def status(folder):
    return git(folder, "status", "--porcelain", "--untracked-files=all").splitlines()


def files_of_last_commit(folder):
    return git(folder, "show", "--name-only", "--no-renames", "--format=").split()


def install_hook(folder, name, script):
    hook = folder / name if "/" in name else folder / ".git/hooks" / name
    hook.parent.mkdir(parents=True, exist_ok=True)
    hook.write_text(f"#!/bin/sh\n{script}\n")
    hook.chmod(0o755)
    return hook


def users_work(folder):
    """Everything outside the store. A file that was put back has another change time."""
    files = {
        path: (path.read_bytes(), path.stat().st_ctime_ns)
        for path in folder.rglob("*")
        if path.is_file() and path.relative_to(folder).parts[0] not in (".git", ".brain")
    }
    staged = git(folder, "ls-files", "--stage", "--", ".", ":!.brain")
    return files, staged, git(folder, "stash", "list", "--format=%H")
