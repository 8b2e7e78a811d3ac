"""Cutting Markdown into sections that can stand alone. Every line lands in exactly one."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from markdown_it import MarkdownIt

_PARSER = MarkdownIt().disable("inline")
# Deeper headings stay with their parent while it is short.
_DEEPEST_SECTION = 3
_COMFORTABLE_CHARACTERS = 1200
_LONG_CHARACTERS = 2400
_LEAD_IN = re.compile(r".{1,200}[:：]|This file provides guidance to .{1,120}")


class Section(NamedTuple):
    """`headings` ends with its own. A long section comes in parts, counted from 0."""

    headings: tuple[str, ...]
    text: str
    part: int = 0


class _Block(NamedTuple):
    """A heading (with a `level`), a paragraph, an item of a list, a code block or the like."""

    text: str
    type: str = ""
    level: int = 0
    title: str = ""


def split_sections(text: str) -> list[Section]:
    groups: list[tuple[tuple[str, ...], list[_Block]]] = [((), [])]
    trail: list[_Block] = []
    for block in _blocks(text):
        held = groups[-1][1]
        if block.level:
            is_detail = block.level > _DEEPEST_SECTION and trail and block.level > trail[-1].level
            if not is_detail or _size(held) > _COMFORTABLE_CHARACTERS:
                trail = [*(above for above in trail if above.level < block.level), block]
                # A heading with nothing under it goes with the next.
                carried = [] if _has_body(held) else groups.pop()[1]
                groups.append((tuple(heading.title for heading in trail), carried))
        groups[-1][1].append(block)
    if len(groups) > 1 and not _has_body(groups[-1][1]):
        last = groups.pop()[1]
        groups[-1][1].extend(last)
    return [
        Section(headings, part, number)
        for headings, blocks in groups
        for number, part in enumerate(_parts(blocks))
        if part.strip()
    ]


def _blocks(text: str) -> Iterator[_Block]:
    # Prompts wrap Markdown in tags of their own, which must not hide the headings inside.
    tokens = _PARSER.parse(re.sub(r"(?m)^( {0,3})<(?!!--)", r"\1x", text))
    starts = {0: _Block("")}
    for index, token in enumerate(tokens):
        is_item = token.type == "list_item_open" and token.level == 1
        if token.map and (token.level == 0 or is_item):
            starts[token.map[0]] = _Block("", token.type)
            title = tokens[index + 1].content if token.type == "heading_open" else ""
            # A sentence above `---` is no heading, whatever Markdown says.
            if title and (token.markup[0] == "#" or not re.search(r"[\n.。:：]|.{80}", title)):
                starts[token.map[0]] = _Block("", token.type, int(token.tag[1]), title)
    lines = text.split("\n")
    for start, end in pairwise([*starts, len(lines)]):
        yield starts[start]._replace(text="\n".join(lines[start:end]) + "\n")


def _parts(blocks: list[_Block]) -> Iterator[str]:
    start, left, size = 0, _size(blocks), 0
    if left > _LONG_CHARACTERS:
        for index, (before, block) in enumerate(pairwise(blocks), 1):
            size, left = size + len(before.text), left - len(before.text)
            is_due = size >= _COMFORTABLE_CHARACTERS and left >= _COMFORTABLE_CHARACTERS // 3
            if is_due and _may_part(before, block):
                yield "".join(block.text for block in blocks[start:index])
                start, size = index, 0
    yield "".join(block.text for block in blocks[start:])


def _may_part(before: _Block, after: _Block) -> bool:
    """Not between an introduction and what it introduces, nor between numbered steps."""
    introduces = before.level or before.text.rstrip("*_ \n").endswith((":", "："))
    is_step = re.match(r"\s*\d+[.)]", after.text)
    return not (introduces or is_step or after.type in ("fence", "code_block", "hr"))


def _has_body(blocks: list[_Block]) -> bool:
    """Whether there is more than headings, comments, boilerplate and a lead-in to what follows."""
    silent = ("hr", "html_block")
    body = "".join(b.text for b in blocks if not b.level and b.type not in silent).strip()
    return bool(body) and not _LEAD_IN.fullmatch(body)


def _size(blocks: list[_Block]) -> int:
    return sum(len(block.text) for block in blocks)
