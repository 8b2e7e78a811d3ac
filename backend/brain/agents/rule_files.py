"""The instruction files that hosts load by themselves. Hooks import this module."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from brain.agents import claude

AGENTS_FILE = "AGENTS.md"
CLAUDE_LOCAL_FILE = "CLAUDE.local.md"

_CLAUDE_FILES = ("CLAUDE.md", ".claude/CLAUDE.md", CLAUDE_LOCAL_FILE)
_OWN_FILES = {"cursor": (".cursorrules",), "copilot": (".github/copilot-instructions.md",)}
# The part of a path that makes it a rule file. What precedes that is the folder that it governs.
_PATTERNS = (
    ("claude", r"(?:\.claude/)?CLAUDE\.md|CLAUDE\.local\.md|\.claude/rules/.+\.md"),
    ("cursor", r"\.cursorrules|\.cursor/rules/.+\.mdc?"),
    ("copilot", r"\.github/copilot-instructions\.md|\.github/instructions/.+\.instructions\.md"),
    ("any", r"AGENTS\.md"),
)
_MAX_INCLUDE_DEPTH = 4
_MAX_BYTES = 1_000_000


class RuleFile(NamedTuple):
    """`host` is `any` for AGENTS.md. `folder` is empty, or ends in a slash."""

    host: str
    folder: str


def rule_file(path: str) -> RuleFile | None:
    """What a POSIX path is to the hosts, if anything."""
    for host, pattern in _PATTERNS:
        if found := re.fullmatch(f"((?:[^/]*/)*?)(?:{pattern})", path):
            return RuleFile(host, found[1])
    return None


def loaded_at_start(host: str, project: Path) -> list[Path]:
    """The files that open every conversation of `host`. Some may not exist."""
    if host != "claude":
        return [project / name for name in (AGENTS_FILE, *_OWN_FILES.get(host, ()))]
    files = [project / name for name in _CLAUDE_FILES if (project / name).is_file()]
    return with_includes(files or [project / AGENTS_FILE], project)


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
    return host == found.host


def with_includes(files: list[Path], project: Path) -> list[Path]:
    """`files`, and the project's Markdown that they pull in with Claude Code's `@path`."""
    found, level = dict.fromkeys(files), files
    for _ in range(_MAX_INCLUDE_DEPTH):
        level = [path for file in level for path in _includes(file, project) if path not in found]
        found |= dict.fromkeys(level)
    return list(found)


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
        return path.read_text("utf-8-sig", errors="replace") if is_readable else ""
    except OSError:
        return ""


def _includes(file: Path, project: Path) -> Iterator[Path]:
    prose = re.sub(r"`[^`\n]*`", "", "".join(text_as_loaded(file).split("```")[::2]))
    for name in re.findall(r"(?<!\S)@([^\s\0]{1,200}\.md)\b", prose):
        path = Path(os.path.realpath(file.parent / name))
        if stays_in_project(path, project) and os.path.isfile(path):
            yield path
