"""The answers that the owner changed in their profile. Hooks read them, so imports stay light.

The file is read by its shape, not against our template, so a profile from an older version,
from wasurenagusa, or with questions of the owner's own works as well.
"""

import re
import stat
import zlib
from collections.abc import Iterator
from pathlib import Path

from brain.errors import InvalidInputError
from brain.memory.encoding import decode
from brain.store.layout import PROFILE_NAME
from brain.text import one_line, shortened

_MAX_BYTES = 64_000
_MAX_ANSWER_LENGTH = 400
_DEFAULT_MARKS = ("(default)", "(デフォルト)", "（デフォルト）")
_OTHER_LABELS = ("other", "その他")
_FREE_TEXT_HEADINGS = ("in your own words", "自由記述")
# wasurenagusa's template has hints and pre-filled table rows that look just like answers.
# These are the CRC-32 checksums of those lines, without their spaces.
_STOCK_LINES = {
    0xA51324BD, 0xED09B23B, 0x248A4B08, 0xE518AF99, 0x37752263,
    0xCCB20872, 0x6B8317CF, 0xFFB21D84, 0x994F3B29, 0x2241299C,
    0x584DD07E, 0x73586549, 0x76A7090A, 0xCE2C83A2, 0x4AD7F715,
}  # fmt: skip
# Also matches a box whose contents were mistyped, but not a Markdown link.
_BOX = re.compile(r"(?:[-*+]|\d+[.)])?\s*[\[［]\s*([^\s\]］]{0,2})\s*[\]］](?!\()(.*)")


def changed_answers(store_root: Path) -> list[str]:
    """One line for each answer that is neither blank nor the default, with its question."""
    answers = [
        f"{question}: {answer}" if question else answer
        for question, lines in _questions(_read(store_root / PROFILE_NAME))
        for answer in (_answers(lines) if question else filter(None, map(_prose, lines)))
    ]
    if not answers:
        return []
    from brain.memory.secrets import redact

    # Together, because a secret such as a private key can span several lines.
    lines = redact("\n".join(answers)).text.split("\n")
    return [shortened(line, _MAX_ANSWER_LENGTH) for line in lines]


def _read(path: Path) -> str:
    try:
        status = path.lstat()
        is_plain = stat.S_ISREG(status.st_mode) and not path.parent.is_symlink()
        if is_plain and status.st_size <= _MAX_BYTES:
            return decode(path.read_bytes())
    except (OSError, InvalidInputError):
        pass
    return ""


def _questions(text: str) -> list[tuple[str, list[str]]]:
    """Each heading with the lines under it. Free text has an empty heading."""
    first, *commented = text.split("<!--")
    text = first + "".join(part.split("-->", 1)[-1] for part in commented)
    sections: list[tuple[str, list[str]]] = [("", [])]
    in_free_text = False
    for line in map(str.strip, text.splitlines()):
        marks, _, title = one_line(line).partition(" ")
        if marks in ("##", "###", "####"):
            if marks == "##":
                in_free_text = any(name in title.lower() for name in _FREE_TEXT_HEADINGS)
            sections.append(("" if in_free_text else title.strip(), []))
        elif marks != "#" and line.strip("-*_= ") and not _is_stock(line):
            sections[-1][1].append(line)
    # What precedes the first question is the introduction, unless that is all there is.
    return sections[1:] or sections


def _is_stock(line: str) -> bool:
    return zlib.crc32(line.replace(" ", "").encode()) in _STOCK_LINES


def _answers(lines: list[str]) -> Iterator[str]:
    form = [index for index, line in enumerate(lines) if line[0] == "|" or _BOX.match(line)]
    boxes = [(box[1], box[2].strip()) for line in lines if (box := _BOX.match(line))]
    ranked = sorted((int(mark), label) for mark, label in boxes if mark.isdecimal())
    if ranked:
        yield ", ".join(f"{rank}. {label}" for rank, label in ranked)
    chosen = [_choice(label, bool(mark)) for mark, label in boxes if not mark.isdecimal()]
    if any(chosen):
        yield "; ".join(filter(None, chosen))
    if cells := list(_filled_rows([line for line in lines if line[0] == "|"])):
        yield "; ".join(cells)
    # Prose above the choices asks the question; prose below them is the owner's.
    below = range(form[0] if form else 0, len(lines))
    if note := " ".join(_prose(lines[index]) for index in below if index not in form).strip():
        yield note


def _choice(label: str, ticked: bool) -> str:
    """What this box adds to the answer. Text after "Other" counts even without a tick."""
    for other in _OTHER_LABELS:
        rest = label[len(other) :]
        if label.lower().startswith(other) and rest[:1] in ("", ":", "：", " ", "\u3000"):
            written = rest.strip(":：_ \u3000")
            return written if ticked or rest.lstrip()[:1] in (":", "：") else ""
    return label if ticked and not label.endswith(_DEFAULT_MARKS) else ""


def _filled_rows(rows: list[str]) -> Iterator[str]:
    for row in rows[1:]:
        subject, *cells = (cell.strip() for cell in row[1:].split("|"))
        answer = " ".join(cell for cell in cells if cell.strip("-:_ "))
        if answer and not answer.endswith(_DEFAULT_MARKS):
            yield f"{subject} → {answer}"


def _prose(line: str) -> str:
    return line.lstrip("> ").removeprefix("- ").removeprefix("* ").strip()
