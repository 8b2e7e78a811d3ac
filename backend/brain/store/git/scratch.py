"""A private checkout of the project's HEAD, in which its hooks can do as they like.

It is a repository of its own that borrows the project's objects. So a hook that stashes, resets
or cleans changes nothing of the user's: no file, no index entry, no ref.
"""

import json
import os
import shlex
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from brain.files import move, remove_folder, write_atomically
from brain.store.git.checkout import Checkout
from brain.store.git.running import GitError, run_git, split_paths

# The hooks that can refuse or change a commit. `post-commit` is left out: it may push.
HOOKS = ("pre-commit", "prepare-commit-msg", "commit-msg", "reference-transaction")
NO_HOOKS = f"core.hooksPath={os.devnull}"

# Where hooks find their tools. These are too large to copy, so they are linked.
_TOOL_FOLDERS = {"node_modules", ".venv", "venv", ".yarn", "vendor", ".bundle", ".direnv", ".pixi"}
_COPIED_FROM_GIT = ("shallow", "info/exclude", "info/attributes", "info/sparse-checkout")
_MAX_UNTRACKED_FILES, _MAX_UNTRACKED_BYTES = 500, 5_000_000
_CHECKOUT_SECONDS = 300
_SETTINGS = {
    "core.bare": "false",
    "core.fsmonitor": "false",
    "core.splitIndex": "false",
    "commit.gpgSign": "false",
    "gc.auto": "0",
    "maintenance.auto": "false",
    "submodule.recurse": "false",
}


def hooks_folder(checkout: Checkout) -> Path:
    """Where git looks for the project's hooks, which `core.hooksPath` can change."""
    named = os.fsdecode(run_git(checkout.top, "rev-parse", "--git-path", "hooks")).rstrip("\n")
    return Path(os.path.normpath(checkout.top / named))


def installed_hooks(folder: Path) -> list[str]:
    return [name for name in HOOKS if os.path.isfile(p := folder / name) and os.access(p, os.X_OK)]


class ScratchCheckout:
    """Only its files are kept between uses, so that git need not write them all again."""

    def __init__(self, folder: Path, project: Checkout) -> None:
        self.top = folder / project.top.name
        self._git_dir = self.top / ".git"
        self._project = project

    def git(self, *arguments: str, stdin: bytes = b"") -> bytes:
        """Runs no hook, and never falls back on a repository further up."""
        return run_git(
            self.top,
            *arguments,
            config=(NO_HOOKS,),
            stdin=stdin,
            environment={"GIT_DIR": str(self._git_dir)},
            timeout=_CHECKOUT_SECONDS,
        )

    def reset(self, branch: str, store: Path) -> None:
        """Make it the project's `branch`, with the user's untracked files outside the `store`."""
        self._make_repository(branch)
        has_commits = self.git("rev-list", "--ignore-missing", "--max-count=1", "HEAD", "--")
        try:
            self.git("read-tree", *(("--reset", "-u", "HEAD") if has_commits else ("--empty",)))
        except GitError:
            remove_folder(self.top)  # The next try starts from nothing.
            raise
        self.git("clean", "-ffdxq")
        hooks = hooks_folder(self._project)
        self._bring_untracked(store, hooks)
        self._install(hooks)

    def _make_repository(self, branch: str) -> None:
        project, index, kept = self._project, self._git_dir / "index", self.top.parent / ".index"
        self.top.mkdir(parents=True, exist_ok=True)
        if index.exists():
            move(index, kept)
        remove_folder(self._git_dir)
        algorithm = run_git(project.top, "rev-parse", "--show-object-format").decode().strip()
        run_git(
            *(self.top, "init", "--quiet", "--template="),
            environment={"GIT_DEFAULT_HASH": algorithm, "GIT_DEFAULT_REF_FORMAT": "files"},
        )
        if kept.exists():
            move(kept, index)
        refs = ("refs/heads", "refs/remotes", "refs/tags")
        files = {
            "HEAD": os.fsencode(f"ref: {branch}\n"),
            "objects/info/alternates": os.fsencode(project.common_dir / "objects"),
            "packed-refs": run_git(
                project.top, "for-each-ref", "--format=%(objectname) %(refname)", *refs
            ),
            "config": (self._git_dir / "config").read_bytes() + os.fsencode(self._settings()),
        }
        for name in _COPIED_FROM_GIT:
            for source in (project.common_dir / name, project.git_dir / name):
                with suppress(FileNotFoundError):
                    files[name] = source.read_bytes()
        for name, data in files.items():
            write_atomically(self._git_dir / name, data, flush=False)

    def _settings(self) -> str:
        """The project's git config, followed by what must differ here."""
        project = self._project
        items = split_paths(run_git(project.top, "config", "--list", "-z"))
        theirs = {key: value for key, _, value in (item.partition("\n") for item in items)}
        settings = [
            ("include.path", str(project.common_dir / "config")),
            ("include.path", str(project.git_dir / "config.worktree")),
            *_SETTINGS.items(),
            ("core.hooksPath", str(self._git_dir / "brain-hooks")),
            # These may come from a file that is included only for the project's own folder.
            ("user.name", theirs.get("user.name", "Brain")),
            ("user.email", theirs.get("user.email", "brain@localhost")),
        ]
        # A filter may need the network (LFS) or a key in the project's .git (git-crypt).
        settings += [
            (key, "false" if key.endswith(".required") else "")
            for key in theirs
            if key.startswith("filter.")
        ]
        return "".join(_config_entry(key, value) for key, value in settings)

    def _bring_untracked(self, store: Path, hooks: Path) -> None:
        """A hook may need a script, a config file or a tool that is not committed."""
        top = self._project.top
        listing = (f"--work-tree={top}", "-C", str(top), "ls-files", "-oz", "--exclude-standard")
        names = split_paths(self.git(*listing) + self.git(*listing, "--ignored", "--directory"))
        files = []
        for source in (top / name for name in sorted(names, key=lambda name: name.count("/"))):
            if source.is_relative_to(store):
                continue
            if not source.is_dir():
                files.append(source)
            elif source.name in _TOOL_FOLDERS:
                with suppress(OSError):  # Windows may not allow links. A hook then says so.
                    self._place_of(source).parent.mkdir(parents=True, exist_ok=True)
                    self._place_of(source).symlink_to(source, target_is_directory=True)
            elif hooks.is_relative_to(source):
                self._copy(source.rglob("*"))
        self._copy(
            file
            for file in files[:_MAX_UNTRACKED_FILES]
            if file.is_file() and file.stat().st_size <= _MAX_UNTRACKED_BYTES
        )

    def _install(self, hooks: Path) -> None:
        """Hooks run from copies, because many find the project from their own path."""
        for folder in {hooks, self._project.common_dir / "hooks"}:
            self._copy(folder.rglob("*"))
        for name in installed_hooks(hooks):
            starter = self._git_dir / "brain-hooks" / name
            hook = shlex.quote(self._place_of(hooks / name).as_posix())
            write_atomically(starter, os.fsencode(f'#!/bin/sh\nexec {hook} "$@"\n'), flush=False)
            starter.chmod(0o755)

    def _copy(self, sources: Iterable[Path]) -> None:
        top = self.top.resolve()
        for source in sources:
            copy = self._place_of(source)
            # Through a linked folder, the "copy" would be the user's own file.
            if not (source.is_file() and copy.parent.resolve().is_relative_to(top)):
                continue
            with suppress(FileNotFoundError, PermissionError):
                copy.parent.mkdir(parents=True, exist_ok=True)
                copy.unlink(missing_ok=True)
                target = self._place_of(source.resolve())
                if source.is_symlink() and target.is_relative_to(self.top) and target.exists():
                    copy.symlink_to(target)
                else:
                    shutil.copy2(source, copy)

    def _place_of(self, path: Path) -> Path:
        """Where the project's `path` is in this checkout. One from elsewhere stays where it is."""
        places = {self._project.common_dir: self._git_dir, self._project.top: self.top}
        for theirs, ours in places.items():
            if path.is_relative_to(theirs):
                return ours / path.relative_to(theirs)
        return path


def _config_entry(key: str, value: str) -> str:
    def quoted(text: str) -> str:
        return json.dumps(text, ensure_ascii=False)

    section, *middle, name = key.split(".")
    heading = f"{section} {quoted('.'.join(middle))}" if middle else section
    return f"[{heading}]\n\t{name} = {quoted(value)}\n"
