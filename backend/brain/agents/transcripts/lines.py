"""A transcript's lines as UTF-8, however it is stored, without ever holding a huge one."""

import codecs
import gzip
import io
import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from brain.agents.json_bytes import json_text
from brain.agents.transcripts.records import Record

# Room for a prompt with a pasted screenshot.
LONGEST_LINE = 8_000_000

_GZIP_MAGIC = b"\x1f\x8b"
# How lines end in a UTF-16 file, by its first two bytes.
_WIDE_NEWLINES = {
    codecs.BOM_UTF16_LE: b"\n\0",
    b"{\0": b"\n\0",
    codecs.BOM_UTF16_BE: b"\0\n",
    b"\0{": b"\0\n",
}

_File = gzip.GzipFile | io.BufferedReader


class Line(NamedTuple):
    """`end` is the offset after the line. An oversized line has no `data`."""

    data: bytes
    end: int


def read_lines(path: Path, position: int = 0) -> Iterator[Line]:
    """The lines from `position` on, except a last one that is still being written.

    Offsets in a compressed file count uncompressed bytes.
    """
    with _open(path) as file:
        newline = _WIDE_NEWLINES.get(file.read(2), b"\n")
        file.seek(position)
        is_oversized = False
        for piece in _pieces(file, newline):
            position += len(piece)
            is_oversized |= len(piece) >= LONGEST_LINE and not piece.endswith(newline)
            data = b"" if is_oversized else _as_utf8(piece, newline)
            if piece.endswith(newline):
                yield Line(data, position)
                is_oversized = False
            elif not (is_oversized or _is_half_written(data)):
                yield Line(data, position)


def reaches(path: Path, position: int) -> bool:
    with _open(path) as file:
        file.seek(max(position - 1, 0))
        return bool(file.read(1))


def parse(data: bytes) -> Record | None:
    try:
        record = json.loads(json_text(data), strict=False)
    except (ValueError, RecursionError):
        return None
    return record if isinstance(record, dict) else None


def _is_half_written(data: bytes) -> bool:
    return data.startswith(b"{") and parse(data) is None


def _open(path: Path) -> _File:
    with path.open("rb") as file:
        is_compressed = file.read(2) == _GZIP_MAGIC
    return gzip.open(path) if is_compressed else path.open("rb")


def _pieces(file: _File, newline: bytes) -> Iterator[bytes]:
    """Whole lines, or parts of very long ones."""
    piece = b""
    while part := file.readline(LONGEST_LINE):
        piece += part
        # In UTF-16, `readline` can stop in the middle of a character.
        piece += file.read(len(piece) % len(newline))
        if piece.endswith(newline) or len(piece) >= LONGEST_LINE:
            yield piece
            piece = b""
    if piece:
        yield piece


def _as_utf8(line: bytes, newline: bytes) -> bytes:
    return line.removeprefix(codecs.BOM_UTF8) if newline == b"\n" else json_text(line).encode()
