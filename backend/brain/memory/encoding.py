"""Bytes as editors save them, turned into text."""

from brain.errors import InvalidInputError

LEGACY_ENCODINGS = ("cp932", "euc_jp", "cp1252")
_ENCODINGS = ["utf_16", "utf_16_le", "utf_16_be", "utf_32", *LEGACY_ENCODINGS]


def decode(data: bytes) -> str:
    """The text of `data`, without a byte order mark and with LF line endings."""
    text = _decode_utf8(data)
    if text is None:
        from charset_normalizer import from_bytes

        guess = from_bytes(data, cp_isolation=_ENCODINGS).best()
        if guess is None or "\0" in (text := str(guess)):
            raise InvalidInputError("this is not text in a known encoding; save it as UTF-8")
    return normalize_newlines(text.lstrip("\ufeff"))


def normalize_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _decode_utf8(data: bytes) -> str | None:
    try:
        # UTF-16 without a byte order mark can be valid UTF-8, but is full of NULs.
        return None if b"\0" in data else data.decode()
    except UnicodeDecodeError:
        return None
