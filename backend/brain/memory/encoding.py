"""The one place where the bytes of a user's file become text."""

import codecs

from brain.errors import InvalidInputError

LEGACY_ENCODINGS = ("cp932", "euc_jp", "cp1252")
_ENCODINGS = ["utf_16", "utf_16_le", "utf_16_be", "utf_32", *LEGACY_ENCODINGS]
_WIDE_BOMS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)


def decode(data: bytes, *, lenient: bool = False) -> str:
    """The text of `data`, without a byte order mark and with LF line endings.

    Raises InvalidInputError for an unknown encoding. With `lenient`, it returns the closest
    reading instead, which is enough to search source code.
    """
    # The library misreads some valid UTF-8, such as "£5", and is too slow for a hook to import.
    text = _decode_utf8(data)
    if text is None:
        from charset_normalizer import from_bytes

        guess = from_bytes(
            data,
            cp_isolation=[*_ENCODINGS, "latin_1"] if lenient else _ENCODINGS,
            threshold=float("inf") if lenient else 0.2,
            # By default, English identifiers outvote a Japanese comment, in favour of cp1252.
            language_threshold=0.75,
        ).best()
        text = str(guess)
        if guess is None or ("\0" in text and not lenient):
            raise InvalidInputError("this is not text in a known encoding; save it as UTF-8")
    return normalize_newlines(text.lstrip("\ufeff"))


def is_binary(data: bytes) -> bool:
    """Git's rule, a NUL near the start, except that UTF-16 and UTF-32 with a BOM are text."""
    return b"\0" in data[:8000] and not data.startswith(_WIDE_BOMS)


def normalize_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _decode_utf8(data: bytes) -> str | None:
    try:
        # UTF-16 without a byte order mark can be valid UTF-8, but is full of NULs.
        return None if b"\0" in data else data.decode()
    except UnicodeDecodeError:
        return None
