"""A transcript's lines as UTF-8, however it is stored, without ever holding a huge one."""

import codecs
import gzip
import io
import json
from collections.abc import Generator, Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from brain.agents.transcripts.records import Record

# Room for a prompt with a pasted screenshot.
LONGEST_LINE = 8_000_000

_GZIP_MAGIC = b"\x1f\x8b"
_UTF_16 = {
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    b"{\0": "utf-16-le",
    b"\0{": "utf-16-be",
}

_File = gzip.GzipFile | io.BufferedReader
# Lines, or parts of long ones, each with the bytes that it takes up in the file.
_Pieces = Generator[tuple[bytes, int], None, None]


class Line(NamedTuple):
    """`end` is the offset after the line. An oversized line has no `data`."""

    data: bytes
    end: int


def read_lines(path: Path, position: int = 0) -> Iterator[Line]:
    """The lines from `position` on, but for a last one that is still being written.

    Offsets in a compressed file count uncompressed bytes.
    """
    with _open(path) as file:
        encoding = _UTF_16.get(file.read(2))
        file.seek(position)
        pieces = _utf_16_pieces(file, encoding) if encoding else _utf_8_pieces(file)
        is_oversized = False
        with closing(pieces):
            for data, size in pieces:
                position += size
                data = data.removeprefix(codecs.BOM_UTF8)
                if data.endswith(b"\n"):
                    yield Line(b"" if is_oversized else data, position)
                    is_oversized = False
                elif is_oversized or size >= LONGEST_LINE:
                    is_oversized = True
                elif not _is_half_written(data):
                    yield Line(data, position)
                else:
                    return


def reaches(path: Path, position: int) -> bool:
    with _open(path) as file:
        file.seek(max(position - 1, 0))
        return bool(file.read(1))


def parse(data: bytes) -> Record | None:
    try:
        record = json.loads(data.decode(errors="replace"), strict=False)
    except (ValueError, RecursionError):
        return None
    return record if isinstance(record, dict) else None


def _is_half_written(data: bytes) -> bool:
    return data.startswith(b"{") and parse(data) is None


def _open(path: Path) -> _File:
    with path.open("rb") as file:
        is_compressed = file.read(2) == _GZIP_MAGIC
    return gzip.open(path) if is_compressed else path.open("rb")


def _utf_8_pieces(file: _File) -> _Pieces:
    while data := file.readline(LONGEST_LINE):
        yield data, len(data)


def _utf_16_pieces(file: _File, encoding: str) -> _Pieces:
    with io.TextIOWrapper(file, encoding, errors="replace", newline="\n") as text:
        while piece := text.readline(LONGEST_LINE):
            yield piece.encode(), len(piece.encode(encoding))
