"""Where one user's state and caches are kept."""

import os
import zlib
from pathlib import Path

_APPLICATION = "workspace-brain"


def data_folder() -> Path:
    """What cannot be rebuilt: settings, usage, jobs and logs."""
    if home := _brain_home():
        return home
    import platformdirs

    return platformdirs.user_data_path(_APPLICATION, appauthor=False)


def cache_folder() -> Path:
    """What may be deleted at any time: indexes and models."""
    if home := _brain_home():
        return home / "cache"
    import platformdirs

    return platformdirs.user_cache_path(_APPLICATION, appauthor=False)


def folder_label(*paths: Path) -> str:
    """A readable folder name that stands for these paths."""
    # Two checksums give 64 bits without importing hashlib, which hooks cannot afford.
    data = b"\0".join(os.fsencode(os.path.normcase(path)) for path in paths)
    return f"{paths[0].name.lstrip('.')[:30]}-{zlib.crc32(data):08x}{zlib.crc32(data[::-1]):08x}"


def _brain_home() -> Path | None:
    named = os.environ.get("BRAIN_HOME", "").strip()
    return Path(named).expanduser().absolute() if named else None
