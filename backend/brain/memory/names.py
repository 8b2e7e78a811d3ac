"""Names, which are both ids and file names on every platform."""

import re
import unicodedata
from collections.abc import Callable
from itertools import count

from brain.errors import InvalidInputError

MAX_NAME_CHARACTERS = 100
# File systems allow 255 bytes, and a numeric suffix and the extension need some of them.
_MAX_NAME_BYTES = 230
_SLUG_CHARACTERS = 50

# Hooks import this module, so these are compiled only when they are used.
_ILLEGAL = r'[<>:"/\\|?*\x00-\x1f\x7f\ud800-\udfff]'
_WINDOWS_DEVICE = r"(?i)(con|prn|aux|nul|com\d|lpt\d)\s*(\.|$)"


def name_key(name: str) -> str:
    """The form under which a case-insensitive, normalising disk would compare `name`."""
    return unicodedata.normalize("NFC", name).casefold()


def name_fault(name: str) -> str | None:
    """Why `name` cannot be a memory's name, if it cannot."""
    if illegal := re.search(_ILLEGAL, name):
        return f"it contains {illegal.group()!r}, and a name is a file name inside the store"
    if not name or name != name.strip(" ."):
        return "it is empty, or begins or ends with a dot or a space"
    if re.match(_WINDOWS_DEVICE, name):
        return "Windows reserves it for a device"
    if len(name) > MAX_NAME_CHARACTERS or len(name.encode()) > _MAX_NAME_BYTES:
        return f"it is longer than {MAX_NAME_CHARACTERS} characters or {_MAX_NAME_BYTES} bytes"
    return None


def check_name(name: str) -> str:
    if fault := name_fault(name):
        raise InvalidInputError(f"{name[:60]!r} cannot be a name: {fault}")
    return unicodedata.normalize("NFC", name)


def slugify(text: str) -> str:
    """A legal name that resembles `text` and keeps the letters of any script."""
    text = unicodedata.normalize("NFKC", text[:500]).lower()
    text = re.sub(r"(?<=[a-z])\+\+", "pp", re.sub(r"(?<=[a-z])#(?!\w)", "-sharp", text))
    text = re.sub(r"(?<=\w)['’]", "", text)
    words = "".join(c if unicodedata.category(c)[0] in "LNM" else " " for c in text).split()
    slug = "-".join(words)
    if len(slug) > _SLUG_CHARACTERS:
        slug = slug[: _SLUG_CHARACTERS + 1].rsplit("-", 1)[0][:_SLUG_CHARACTERS]
    return f"{slug}-note" if re.match(_WINDOWS_DEVICE, slug) else slug or "memory"


def free_name(wanted: str, is_taken: Callable[[str], bool]) -> str:
    """`wanted`, or the first of `wanted-2`, `wanted-3`… that is not taken."""
    if not is_taken(wanted):
        return wanted
    numbered = (f"{wanted[: MAX_NAME_CHARACTERS - 8]}-{number}" for number in count(2))
    return next(name for name in numbered if not is_taken(name))
