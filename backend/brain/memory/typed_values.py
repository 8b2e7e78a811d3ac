"""Header values that YAML would read differently from the person who typed them."""

import re
from typing import NamedTuple

_PROSE_KEYS = ("description", "title")
# One space before `#` is ordinary prose. Rewrites put two before a comment that they keep.
_COMMENT = re.compile(r"(?<=  )#.*|(?<=\t)#.*")
_YAML_ON_PURPOSE = re.compile(r"""["']|!!|[|>][\d+-]{0,2}(\s+#.*)?$""")
_LIST_ITEM_OR_KEY = re.compile(r"-(\s|$)|[\w-]+:(\s|$)")
_HASHTAG_ITEM = re.compile(r"\s*-\s+#\w")


class TypedValue(NamedTuple):
    """`comments` are by the index of their line in the entry."""

    text: str
    comments: dict[int, str]


def typed_value(key: str, lines: list[str], header: list[str]) -> TypedValue | None:
    """The value of the entry in `lines` as plain text, or None if YAML should read it."""
    if key != "tags" and key not in _PROSE_KEYS:
        return None
    parts = [re.split("[:：]", lines[0], maxsplit=1)[1], *lines[1:]]
    return _hashtags(parts) if key == "tags" else _prose(parts, header)


def _hashtags(parts: list[str]) -> TypedValue | None:
    """`#a #b`, `[#a, #b]` and `- #a` are comments to YAML."""
    first, *rest = parts
    if re.match(r"\s*\[?\s*#\w", first):
        return TypedValue(first.strip(" \t[]"), {})
    if not first.strip() and rest and all(map(_HASHTAG_ITEM.match, rest)):
        return TypedValue(",".join(item.strip()[1:] for item in rest), {})
    return None


def _prose(parts: list[str], header: list[str]) -> TypedValue | None:
    """Unquoted prose, in which `PR #88`, `null`, `[WIP]` and `!important` are only words."""
    texts, comments = [], {}
    for index, part in enumerate(parts):
        is_only_comment = len(parts) > 1 and part.lstrip().startswith("#")
        comment = re.search("#.*", part) if is_only_comment else _COMMENT.search(part)
        if comment:
            comments[index] = comment[0]
            part = part[: comment.start()]
        text = part.strip(" \t")
        if index and text and (part[0] not in " \t" or _LIST_ITEM_OR_KEY.match(text)):
            return None
        if text or not comment:
            texts.append(text)
    # As in YAML, lines are joined by a space, and a blank line is a line break.
    paragraphs = "\n".join(texts).strip("\n").split("\n\n")
    value = "\n".join(paragraph.strip("\n").replace("\n", " ") for paragraph in paragraphs)
    if _YAML_ON_PURPOSE.match(next(filter(None, texts), "")) or _is_shared(value, header):
        return None
    return TypedValue(value, comments)


def _is_shared(value: str, header: list[str]) -> bool:
    """Whether `value` begins with a YAML anchor or alias that has its counterpart."""
    label = re.match(r"[&*]([\w-]+)(\s|$)", value)
    source = "\n".join(header)
    return label is not None and all(f" {mark}{label[1]}" in source for mark in "&*")
