"""Where wasurenagusa's users keep its variables and files. Hooks come here."""

import os
import re
from pathlib import Path

from brain.errors import InvalidInputError
from brain.memory.encoding import decode

_VARIABLES = ("GEMINI_API_KEY", "MEMORY_DIR", "SLACK_WEBHOOK_URL")
_ASSIGNMENT = r"""(?m)^[ \t]*(?:export[ \t]+)?(\w+)[ \t]*=[ \t]*(?:(["'`])(.*?)\2|([^#\n]*))"""

FOLDER_NAME = ".wasurenagusa"


def user_folder() -> Path:
    return Path.home() / FOLDER_NAME


def global_folder() -> Path:
    """Where the first versions kept what held for all projects."""
    return user_folder().resolve() / "global"


def variables() -> dict[str, str]:
    """Each of its variables, from the environment or else `~/.wasurenagusa/.env`. "" is unset."""
    try:
        text = decode((user_folder() / ".env").read_bytes())
    except (OSError, InvalidInputError):
        text = ""
    in_file = {name: quoted or bare for name, _, quoted, bare in re.findall(_ASSIGNMENT, text)}
    return {name: os.environ.get(name, in_file.get(name, "")).strip() for name in _VARIABLES}


def memory_folder(project_root: Path) -> Path | None:
    """None where a link in the project, which anyone may have committed, leads out of it."""
    named = os.path.expanduser(variables()["MEMORY_DIR"] or FOLDER_NAME)
    spelled = Path(os.path.normpath(project_root / named))
    real = Path(os.path.realpath(project_root / named))
    escapes = spelled.is_relative_to(project_root) and not real.is_relative_to(project_root)
    return None if escapes else real
