"""Taking out the blocks, such as `<system-reminder>`, that stand beside a user's words."""

import re
from collections.abc import Callable

_OPENING_TAG = r"<([A-Za-z][\w-]{0,40})(?:\s[^<>]{0,300})?>"
# Hosts put the user's own words into these.
_TYPED_INSIDE = ("user_query", "userRequest")
# Each name that is never closed costs a scan to the end of the text.
_MAX_UNCLOSED = 40


def without_blocks(
    text: str, *, is_block: Callable[[str], bool], may_be_cut_off: tuple[str, ...]
) -> str:
    """`text` without the blocks whose tag's name passes `is_block`.

    A tag in backticks is only talked about. So is one that is never closed ("never use <br>"),
    unless its name begins with one of `may_be_cut_off`: that block runs to the end.
    """
    if "<" not in text:
        return text
    kept, position, unclosed = [], 0, set[str]()
    for tag in re.finditer(_OPENING_TAG, text):
        name = tag[1]
        if tag.start() < position or name in unclosed or not is_block(name):
            continue
        if text.endswith("`", 0, tag.start()):
            continue
        closing = f"</{name}>"
        end = text.find(closing, tag.end())
        if end < 0 and not name.startswith(may_be_cut_off):
            unclosed.add(name)
            if len(unclosed) < _MAX_UNCLOSED:
                continue
        kept.append(text[position : tag.start()])
        if name in _TYPED_INSIDE and end >= 0:
            kept.append(text[tag.end() : end])
        position = len(text) if end < 0 else end + len(closing)
    return "\n".join([*kept, text[position:]])
