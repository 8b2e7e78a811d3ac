"""Finding a project's earlier conversations in the hosts' per-user folders."""

from contextlib import suppress
from pathlib import Path

from brain.agents.registry import HOSTS


def past_transcripts(project_folders: list[Path]) -> list[Path]:
    """The transcripts of conversations held in these folders or below them, oldest first."""
    roots = {form for folder in project_folders for form in (folder.absolute(), folder.resolve())}
    changed: dict[Path, float] = {}
    for known in (host.transcripts() for host in HOSTS.values() if host.transcripts):
        changed_at = known.database.changed_at if known.database else _file_changed_at
        changed |= {path: moment for path in known.find(roots) if (moment := changed_at(path))}
    return sorted(changed, key=lambda path: (changed[path], path))


def _file_changed_at(path: Path) -> float:
    with suppress(OSError):
        if path.is_file() and (status := path.stat()).st_size:
            return max(status.st_mtime, 1)  # Some archives date every file at 0.
    return 0
