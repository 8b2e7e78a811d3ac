"""A per-user copy of what the project's git does not hold, to outlive the project's folder."""

import json
import os
import re
import shutil
from contextlib import suppress
from pathlib import Path

from brain.errors import InvalidInputError
from brain.files import move, remove_folder, write_atomically
from brain.store.folder import Store
from brain.store.git.checkout import origin_url
from brain.store.git.repository import Repository
from brain.store.git.running import GitError, run_git
from brain.store.location import Location
from brain.store.notes import holds_secret, is_oversized, read_text
from brain.store.scan import scan


class Mirror:
    """`history.git` copies a store's own repository, and `files/` a team store's private part.

    A store is known by a random id that is lost with it. So the empty store that takes its place
    gets a new mirror, and cannot overwrite the old one.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.history = folder / "history.git"
        self.files = folder / "files"
        self.about: dict[str, str] = {}
        with suppress(OSError, ValueError):
            self.about = json.loads((folder / "about.json").read_bytes())

    @classmethod
    def of(cls, store: Store, mirrors: Path) -> "Mirror":
        """The store's mirror among `mirrors`. Hold the store's lock."""
        store.repository.vet()
        id_file = _id_file(store)
        if not (identity := _read_id(id_file)):
            identity = os.urandom(8).hex()
            write_atomically(id_file, identity.encode(), flush=False)
        return cls(mirrors / identity)

    @staticmethod
    def disown(store: Store) -> None:
        """Have the store start a new mirror."""
        _id_file(store).unlink(missing_ok=True)

    @property
    def is_orphan(self) -> bool:
        """Whether the store that it mirrors is gone."""
        return _read_id(Path(self.about.get("id_file", ""))) != self.folder.name

    def is_of_project(self, location: Location) -> bool:
        """Whether it comes from this project: at the same place, or in another clone."""
        ours, theirs = _describe(location), self.about
        if ours["subfolder"] != theirs.get("subfolder") or theirs.get("closed"):
            return False
        if ours["origin"] and ours["origin"] in (theirs["origin"], theirs["checkout"]):
            return True
        return ours["checkout"] == theirs["checkout"] and not (ours["origin"] and theirs["origin"])

    def update(self, store: Store, location: Location) -> None:
        """Hold the store's lock."""
        self.folder.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        about = _describe(location) | {"id_file": str(_id_file(store))}
        if store.is_team:
            self._copy_files(store)
        else:
            self._fetch_history(store)
            about["remote"] = origin_url(store.root / ".git")
        self._record(about)

    def close(self) -> None:
        """Keep the copy, but never offer it again."""
        self._record(self.about | {"closed": "yes"})

    def clone_to(self, root: Path) -> None:
        """Make `root` the mirrored repository, with its history and its remote."""
        # History may hold a remote's symbolic links, which must not come alive here.
        options = ("--quiet", "--template=", "--config=core.symlinks=false")
        run_git(self.folder, "clone", *options, str(self.history), str(root))
        remote = self.about.get("remote")
        change = ("set-url", "--", "origin", remote) if remote else ("remove", "origin")
        Repository(root).git("remote", *change)
        # What the clone knows as the remote's branch is really ours, and may never have been sent.
        if remote:
            Repository(root).git("update-ref", "-d", "refs/remotes/origin/main")

    def _fetch_history(self, store: Store) -> None:
        try:
            self._fetch_into(self.history, store)
        except GitError:
            # The copy may be damaged, but so may the store. It goes only once a new one is whole.
            fresh = self.folder / "fresh.git"
            try:
                self._fetch_into(fresh, store)
                remove_folder(self.history)
                move(fresh, self.history)
            finally:
                remove_folder(fresh)

    def _fetch_into(self, history: Path, store: Store) -> None:
        def git(*arguments: str) -> None:
            config = ("init.defaultBranch=main", f"core.hooksPath={os.devnull}")
            run_git(self.folder, f"--git-dir={history}", *arguments, config=config)

        if not (history / "HEAD").exists():
            self.folder.mkdir(exist_ok=True)
            git("init", "--quiet", "--bare", "--template=")
        (history / "refs/heads/main.lock").unlink(missing_ok=True)  # A killed fetch's.
        git("fetch", "--quiet", "--no-tags", str(store.root), "+HEAD:refs/heads/main")

    def _copy_files(self, store: Store) -> None:
        layout = store.layout
        private = [
            path for area in (layout.folder("inbox"), layout.rejected) for path in scan(area)
        ]
        sources = {Path(path).relative_to(layout.local): Path(path) for path, _ in private}
        sources[Path(layout.profile.name)] = layout.profile
        with suppress(GitError):
            sources |= {p.relative_to(store.root): p for p in store.repository.uncommitted()}
        sources = {self.files / name: path for name, path in sources.items()}
        for copy in set(self.files.rglob("*.md")) - sources.keys():
            copy.unlink()
        for copy, source in sources.items():
            if source.is_symlink() or not source.is_file():
                copy.unlink(missing_ok=True)
            elif _is_newer(source, copy) and not (is_oversized(source) or holds_secret(source)):
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(source, copy)

    def _record(self, about: dict[str, str]) -> None:
        if about != self.about:
            write_atomically(self.folder / "about.json", json.dumps(about).encode())
            self.about = about


def _describe(location: Location) -> dict[str, str]:
    checkout = location.checkout
    top = checkout.main if checkout else location.project
    origin = origin_url(checkout.common_dir) if checkout else ""
    return {
        "checkout": _place(str(top)),
        "origin": _place(origin),
        "subfolder": location.project.relative_to(top).as_posix(),
    }


def _place(address: str) -> str:
    """One spelling for a repository's address, whatever the protocol, and with no credentials."""
    if os.path.isabs(address := address.removeprefix("file://")):
        address = os.path.realpath(address)
    else:
        address = re.sub(r"^(\w+://)?([^/]*@)?", "", address).replace(":", "/", 1).lower()
    return re.sub(r"[\\/]?(\.git)?[\\/]*$", "", address, count=1)


def _id_file(store: Store) -> Path:
    return store.folder("inbox") / ".id" if store.is_team else store.root / ".git" / "brain-id"


def _read_id(path: Path) -> str:
    with suppress(InvalidInputError):
        if re.fullmatch("[0-9a-f]{16}", identity := read_text(path)):
            return identity
    return ""


def _is_newer(source: Path, copy: Path) -> bool:
    return not copy.exists() or source.stat().st_mtime_ns != copy.stat().st_mtime_ns
