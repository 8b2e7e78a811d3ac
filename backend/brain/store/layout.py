"""Which folder of a store holds which memories."""

from pathlib import Path

from brain.memory.model import Status
from brain.store.scan import Area

FOLDERS: dict[Status, str] = {"active": "knowledge", "inbox": "inbox", "archived": "archive"}


def areas_of(root: Path) -> list[Area]:
    return [Area(root / name, status) for status, name in FOLDERS.items()]
