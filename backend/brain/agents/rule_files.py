"""The instruction files that hosts load by themselves. Hooks import this module."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from brain.agents import claude
from brain.agents.rule_formats import format_of
from brain.agents.rule_text import included_names
from brain.errors import InvalidInputError
from brain.memory.encoding import decode

AGENTS_FILE = "AGENTS.md"
CLAUDE_LOCAL_FILE = "CLAUDE.local.md"

_CLAUDE_FILES = ("CLAUDE.md", ".claude/CLAUDE.md", CLAUDE_LOCAL_FILE)
_OWN_FILES = {"cursor": (".cursorrules",), "copilot": (".github/copilot-instructions.md",)}
_INCLUDED_SUFFIXES = (".md", ".markdown", ".mdc", ".mdx", ".txt", ".rst", "")
_MAX_INCLUDE_DEPTH = 4
_MAX_BYTES = 1_000_000


class RuleFile(NamedTuple):
    """`host` is `any` for AGENTS.md. `folder` is empty, or ends in a slash."""

    host: str
    folder: str


def rule_file(path: str) -> RuleFile | None:
    """What a POSIX path is to the hosts, if anything."""
    known, folder = format_of(path)
    return RuleFile(known.host, folder) if known.host else None


def loaded_at_start(host: str, project: Path, start: Path | None = None) -> list[Path]:
    """The files that open a conversation of `host` in the folder `start`. Some may not exist."""
    if host != "claude":
        return [project / name for name in (AGENTS_FILE, *_OWN_FILES.get(host, ()))]
    start = start or project
    folders = [folder for folder in (start, *start.parents) if folder.is_relative_to(project)]
    files = [f / name for f in folders for name in _CLAUDE_FILES if (f / name).is_file()]
    # Claude Code skips an include that lies outside the folder in which it was started.
    return with_includes(files or [folder / AGENTS_FILE for folder in folders], start)


def loads(host: str, path: str, text: str) -> bool:
    """Whether `host` loads this project-relative file, at the latest when it becomes relevant."""
    found = rule_file(path)
    if found is None:
        return False
    if found.host == "any":
        return host != "claude"
    if host == "cursor" and ".cursor/rules/" in path:
        # Any other rule waits until somebody asks for it.
        applies = r"""(?mi)^(alwaysApply:[ "']*true|globs:(\s+-)?[ \["']*[^\s\]"'])"""
        return re.search(applies, text) is not None
    if host == "copilot" and ".github/instructions/" in path:
        return re.search(r"""(?mi)^applyTo:(\s+-)?[ \["']*[^\s\]"']""", text) is not None
    return host == found.host


def with_includes(files: list[Path], project: Path, depth: int = _MAX_INCLUDE_DEPTH) -> list[Path]:
    """`files`, and the project's text files that they pull in with `@path`."""
    found, level = dict.fromkeys(files), files
    for _ in range(depth):
        level = [
            path
            for path in dict.fromkeys(path for file in level for path in include_targets(file))
            if path not in found and is_includable(path, project)
        ]
        found |= dict.fromkeys(level)
    return list(found)


def include_targets(file: Path) -> list[Path]:
    """Where each `@path` in a file leads, whether or not anything is there."""
    names = included_names(text_as_loaded(file))
    return [Path(os.path.realpath(file.parent / os.path.expanduser(name))) for name in names]


def is_includable(path: Path, project: Path) -> bool:
    """Only prose counts. A hidden file without a suffix, such as `.env`, is configuration."""
    is_prose = path.suffix.lower() in _INCLUDED_SUFFIXES and bool(
        path.suffix or path.name[:1] != "."
    )
    return (
        (is_prose or bool(rule_file(path.name)))
        and stays_in_project(path, project)
        and os.path.isfile(path)
    )


def stays_in_project(path: Path, project: Path) -> bool:
    """Whether `path`, with its links followed, is among the project's files, and not git's."""
    real = Path(os.path.realpath(path))
    if not real.is_relative_to(project):
        return False
    return all(part.lower() != ".git" for part in real.relative_to(project).parts)


def claude_memory_folder(project: Path) -> Path:
    """Where Claude Code keeps its own notes on the project whose main checkout this is."""
    slug = re.sub(r"[^A-Za-z0-9]", "-", str(project))
    return claude.user_folder() / "projects" / slug / "memory"


def text_as_loaded(path: Path) -> str:
    """Empty for a file that a host could not read either."""
    try:
        is_readable = path.is_file() and path.stat().st_size <= _MAX_BYTES
        return decode(path.read_bytes()) if is_readable else ""
    except (OSError, InvalidInputError):
        return ""
