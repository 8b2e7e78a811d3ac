"""Showing a memory in an editor that renders Markdown.

A memory may come from a cloned repository, so none of its text may become a link, an image
or HTML. Code keeps its look, since nothing inside code is interpreted. All else is escaped.
"""

import re
import string

from brain.text import one_line

_ESCAPES = str.maketrans({mark: "\\" + mark for mark in string.punctuation})
_CODE_SPAN = re.compile(r"(?<!`)(`[^`]+`)(?!`)")
_CODE_BLOCK = re.compile(
    r"^(?P<fence>`{3,})(?P<language>[\w+#-]*) *\n(?P<code>.*?)(?:^(?P=fence) *$|\Z)",
    re.MULTILINE | re.DOTALL,
)


def inert_line(text: str) -> str:
    """Markdown that shows `text` on one line."""
    pieces = _CODE_SPAN.split(one_line(text))
    pieces[::2] = [prose.translate(_ESCAPES) for prose in pieces[::2]]
    return "".join(pieces)


def inert_text(text: str) -> str:
    """Markdown that shows `text` with its line breaks and code blocks."""
    blocks = []
    while block := _CODE_BLOCK.search(text):
        blocks += [_prose(text[: block.start()]), _fenced(block["code"], block["language"])]
        text = text[block.end() :]
    return "\n\n".join(filter(None, [*blocks, _prose(text)]))


def _prose(text: str) -> str:
    return "  \n".join(map(inert_line, text.strip().splitlines()))


def _fenced(code: str, language: str) -> str:
    longest_run = max(map(len, re.findall("`+", code)), default=0)
    fence = "`" * max(3, longest_run + 1)
    return f"{fence}{language}\n{code.rstrip()}\n{fence}"
