"""Giving a store its owner profile: a questionnaire in the user's language."""

import locale
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from brain.files import write_atomically
from brain.service import Brain
from brain.store.git.running import GitError


def create_profile(brain: Brain) -> bool:
    """Write the questionnaire unless the store has one. Returns whether it was written."""
    with brain.writing():
        if os.path.lexists(brain.store.profile):
            return False
        language = "ja" if _user_locale().lower().startswith("ja") else "en"
        template = Path(__file__).with_name(f"owner-profile.{language}.md")
        save_profile(brain, template.read_bytes(), "init")
    return True


def save_profile(brain: Brain, data: bytes, verb: str) -> None:
    """Once the file is written it is saved, whether or not git can commit it now."""
    with brain.writing():
        write_atomically(brain.store.profile, data)
        with suppress(GitError):
            brain.store.commit([brain.store.profile], f"{verb}: owner profile")


def _user_locale() -> str:
    for variable in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        if value := os.environ.get(variable):
            return value
    return _system_locale()


def _system_locale() -> str:
    """Windows, and a macOS program started from the desktop, have no locale variables."""
    if sys.platform == "win32":
        import ctypes

        return locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    if sys.platform == "darwin":
        with suppress(OSError, subprocess.SubprocessError):
            command = ["defaults", "read", "-g", "AppleLocale"]
            return subprocess.check_output(command, stderr=subprocess.DEVNULL, timeout=5).decode()
    return ""
