"""Finding rule files, and telling the project's from one person's."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from brain.agents.rule_files import (
    CLAUDE_LOCAL_FILE,
    claude_memory_folder,
    rule_file,
    stays_in_project,
    with_includes,
)
from brain.anchors.repository import Repository
from brain.importers.batch import digest
from brain.memory.origins import CLAUDE_MEMORY
from brain.store.git.running import GitError, run_git, split_paths
from brain.workspace import Workspace

_HOST_FOLDERS = (".claude/rules", ".cursor/rules", ".github/instructions")
_NAMED_FILES = 8
_OTHER_PEOPLES = {"node_modules", "vendor", "third_party", "site-packages", "worktrees"}


class Source(NamedTuple):
    """A file to import. `folder` is the part of the project that it governs."""

    path: Path
    name: str
    folder: str = ""
    private: bool = False

    @property
    def origin(self) -> str:
        return f"{self.name}@{digest(str(self.path))[:6]}" if self.private else self.name


def project_sources(workspace: Workspace) -> list[Source]:
    """Every rule file of the project, and Claude Code's notes on it."""
    root = workspace.folder
    places = [root, root / ".claude", root / ".github"]
    paths = [path for place in places for path in sorted(place.glob("*"))]
    paths += [path for place in _HOST_FOLDERS for path in sorted((root / place).rglob("*"))]
    paths += [root / name for name in sorted(Repository(workspace).files)]
    found = [
        path
        for path in paths
        if rule_file(path.relative_to(root).as_posix())
        if _OTHER_PEOPLES.isdisjoint(path.relative_to(root).parts) and os.path.isfile(path)
        # A cloned project must not make us read the user's other files.
        if stays_in_project(path, root)
    ]
    notes = sorted(claude_memory_folder(workspace.location.project).glob("*.md"))
    return sources_for(workspace, [*found, *notes])


def rule_files_at(path: Path) -> list[Path]:
    """`path` if it is a rule file, or those under it."""
    return [file for file in (_walk(path) if path.is_dir() else [path]) if is_rule_file(file)]


def is_rule_file(path: Path) -> bool:
    is_named_so = path.name.endswith((".mdc", ".instructions.md", "copilot-instructions.md"))
    return is_named_so or _is_claudes_note(path) or rule_file(path.as_posix()) is not None


def sources_for(workspace: Workspace, paths: list[Path]) -> list[Source]:
    """One source for each real file among `paths`, and for each file that they include."""
    root = workspace.folder
    sources: dict[Path, Source] = {}
    # What a shared file and a private one both include is shared.
    for path in sorted(dict.fromkeys(paths), key=lambda path: path.name == CLAUDE_LOCAL_FILE):
        inside = workspace.relative(path)
        found = rule_file(inside) if inside else None
        files = with_includes([path], root) if found and found.host == "claude" else [path]
        for real in (file.resolve() for file in files):
            name = workspace.relative(real)
            private = name is None or path.name == CLAUDE_LOCAL_FILE
            name = f"{CLAUDE_MEMORY}/{real.name}" if _is_claudes_note(real) else name or real.name
            sources.setdefault(real, Source(real, name, found.folder if found else "", private))
    ignored = _ignored(root, [source.name for source in sources.values() if not source.private])
    return [s._replace(private=True) if s.name in ignored else s for s in sources.values()]


def summarize(sources: list[Source]) -> str:
    """The files in a few words, with each host's folder of rules named once."""
    folders = (*_HOST_FOLDERS, CLAUDE_MEMORY)
    names = [
        next((f"{folder}/" for folder in folders if name.startswith(f"{folder}/")), name)
        for name in (source.name for source in sources if source.name.isprintable())
    ]
    names = list(dict.fromkeys(names))
    listed = ", ".join(names if len(names) <= _NAMED_FILES else [*names[:_NAMED_FILES], "…"])
    return listed.replace(f"{CLAUDE_MEMORY}/", "~/.claude/projects/…/memory/")


def _ignored(root: Path, names: list[str]) -> list[str]:
    """Those that the project keeps out of its git."""
    try:
        command = ("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--", *names)
        return split_paths(run_git(root, *command)) if names else []
    except GitError:
        return []


def _is_claudes_note(path: Path) -> bool:
    """Whether it lies at `projects/SLUG/memory/NAME.md`."""
    return path.suffix == ".md" and path.parts[-4:-1:2] == ("projects", "memory")


def _walk(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(
            name
            for name in folders
            if name not in _OTHER_PEOPLES
            if name in (".claude", ".cursor", ".github") or not name.startswith(".")
        )
        paths = (Path(parent, name) for name in sorted(files))
        yield from (path for path in paths if stays_in_project(path, folder))
