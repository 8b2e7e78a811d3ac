"""Finding a project's earlier conversations in the hosts' per-user folders."""

from contextlib import suppress
from pathlib import Path

from brain.agents.registry import HOSTS


def past_transcripts(project_folders: list[Path]) -> list[Path]:
    """The transcripts of conversations held in these folders or below them, oldest first."""
    roots = {form for folder in project_folders for form in (folder.absolute(), folder.resolve())}
    changed: dict[Path, float] = {}
    for host in HOSTS.values():
        for path in host.transcripts().find(roots) if host.transcripts else ():
            with suppress(OSError):
                if path.is_file() and (status := path.stat()).st_size:
                    changed[path] = status.st_mtime
    return sorted(changed, key=lambda path: (changed[path], path))
