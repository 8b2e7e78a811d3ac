"""A store's config.toml."""

import os
from pathlib import Path
from typing import NamedTuple

from brain.errors import InvalidInputError, StoreError
from brain.memory.encoding import decode
from brain.memory.model import MAX_NOTE_BYTES

FORMAT_VERSION = 1


class StoreConfig(NamedTuple):
    """`format` is None where the file does not give one."""

    format: int | None = None
    is_team: bool = False


def read_config(root: Path) -> StoreConfig:
    """The settings of the store in `root`. Raises StoreError, which names the cause."""
    path = root / "config.toml"
    if not os.path.lexists(path):
        return StoreConfig()
    try:
        if path.is_symlink() or not path.is_file():
            raise InvalidInputError("it is a symbolic link or a special file, and is not read")
        with path.open("rb") as file:
            return parse_config(file.read(MAX_NOTE_BYTES + 1))
    except (InvalidInputError, OSError) as error:
        raise StoreError(f"cannot read {path}: {error}") from error


def parse_config(data: bytes) -> StoreConfig:
    """Keys and the mode may be in any case. Raises InvalidInputError."""
    import tomllib  # Hooks import this module, and seldom get this far.

    if len(data) > MAX_NOTE_BYTES:
        raise InvalidInputError(f"it is larger than {MAX_NOTE_BYTES:,} bytes")
    try:
        settings = {key.lower(): value for key, value in tomllib.loads(decode(data)).items()}
    except (ValueError, RecursionError) as error:
        raise InvalidInputError(str(error)) from error
    version = settings.get("format")
    if version is not None and type(version) is not int:
        raise InvalidInputError("`format` must be a whole number")
    mode = str(settings.get("mode", "own")).strip().lower()
    # A newer format may have modes that this release does not know.
    if mode not in ("team", "own") and (version or 0) <= FORMAT_VERSION:
        raise InvalidInputError('`mode` must be "team", or be left out')
    return StoreConfig(version, is_team=mode == "team")
