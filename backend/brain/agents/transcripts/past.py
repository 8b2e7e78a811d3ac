"""Finding a project's earlier conversations in the hosts' per-user folders."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from brain.agents import claude
from brain.agents.tools import as_object
from brain.agents.transcripts.lines import parse, read_lines
from brain.agents.transcripts.records import string

_VS_CODE_EDITIONS = ("Code", "Code - Insiders", "VSCodium")
_LINES_TO_FIND_FOLDER = 50
# Claude Code cuts a longer folder name, and adds a hash.
_LONGEST_SLUG = 200


def past_transcripts(project_folders: list[Path]) -> list[Path]:
    """The transcripts of conversations held in these folders or below them, oldest first."""
    roots = {form for folder in project_folders for form in (folder.absolute(), folder.resolve())}
    changed: dict[Path, float] = {}
    for find in (_claude, _cursor, _copilot_cli, _vs_code):
        for path in find(roots):
            with suppress(OSError):
                if path.is_file() and (status := path.stat()).st_size:
                    changed[path] = status.st_mtime
    return sorted(changed, key=lambda path: (changed[path], path))


def _claude(roots: set[Path]) -> Iterator[Path]:
    # A slug cannot tell shop/admin from shop-admin, so the transcript has the last word.
    starts = tuple(_slug(str(root)[: _LONGEST_SLUG // 2]) for root in roots)
    for folder in claude.user_folder().glob("projects/*"):
        if _slug(folder.name).startswith(starts):
            for path in folder.glob("*.jsonl"):
                cwd = _working_folder(path)
                if _is_within(cwd, roots) if cwd else _is_named_for(folder.name, roots):
                    yield path


def _cursor(roots: set[Path]) -> Iterator[Path]:
    for folder in Path.home().glob(".cursor/projects/*"):
        if _is_named_for(folder.name, roots):
            yield from folder.glob("agent-transcripts/*.jsonl")
            yield from folder.glob("agent-transcripts/*/*.jsonl")


def _copilot_cli(roots: set[Path]) -> Iterator[Path]:
    home = Path(os.environ.get("COPILOT_HOME") or Path.home() / ".copilot").expanduser()
    for path in home.glob("session-state/*/events.jsonl"):
        if _is_within(_working_folder(path), roots):
            yield path


def _vs_code(roots: set[Path]) -> Iterator[Path]:
    for edition in _VS_CODE_EDITIONS:
        for marker in (_vs_code_data() / edition).glob("User/workspaceStorage/*/workspace.json"):
            if _is_within(_workspace_folder(marker), roots):
                yield from marker.parent.glob("[Gg]it[Hh]ub.copilot-chat/transcripts/*.jsonl")


def _vs_code_data() -> Path:
    if sys.platform == "win32":
        return Path(os.environ.get("APPDATA") or Path.home() / "AppData/Roaming")
    if sys.platform == "darwin":
        return Path.home() / "Library/Application Support"
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")


def _workspace_folder(marker: Path) -> str:
    with suppress(OSError, ValueError):
        address = urlsplit(string((parse(marker.read_bytes()) or {}).get("folder")))
        if address.scheme == "file":
            return url2pathname(address.path.replace("%3A", ":"))
    return ""


def _working_folder(transcript: Path) -> str:
    with suppress(OSError, EOFError):
        for line in islice(read_lines(transcript), _LINES_TO_FIND_FOLDER):
            record = parse(line.data) or {}
            context = as_object(as_object(record.get("data")).get("context"))
            if cwd := string(record.get("cwd") or context.get("cwd")):
                return cwd
    return ""


def _is_within(folder: str, roots: set[Path]) -> bool:
    return bool(folder) and any(Path(folder).is_relative_to(root) for root in roots)


def _is_named_for(name: str, roots: set[Path]) -> bool:
    """Whether the slug `name` spells a folder in the project, and none beside the project."""
    slug = _slug(name)
    for root in roots:
        if slug == _slug(str(root)):
            return True
        if _spells(slug, root):
            siblings = (other for other in _subfolders(root.parent) if other not in roots)
            if not any(_spells(slug, sibling) for sibling in siblings):
                return True
    return False


def _spells(slug: str, folder: Path) -> bool:
    """Whether `slug` is that of `folder`, or of a folder that exists below it."""
    own = _slug(str(folder))
    if slug == own:
        return True
    return slug.startswith(f"{own}-") and any(_spells(slug, sub) for sub in _subfolders(folder))


def _subfolders(folder: Path) -> list[Path]:
    try:
        return [child for child in folder.iterdir() if child.is_dir() and not child.is_symlink()]
    except OSError:
        return []


def _slug(text: str) -> str:
    """The part of a folder's slug on which hosts and their versions agree."""
    return re.sub(r"[^a-z0-9]+", "-", text.lower()).strip("-")
