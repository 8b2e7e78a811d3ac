"""How an anchor is spelled: `path`, a glob, `path#Symbol`, or `path#"a quoted snippet"`."""

import re

from brain.errors import InvalidInputError
from brain.text import one_line


def split_anchor(anchor: str) -> tuple[str, str]:
    """The path, and the symbol or quoted snippet, if there is one."""
    # A `#` before a slash, as in `C#/Main.cs`, is part of the path.
    mark = re.search(r"""#(?=["']|[^/]+$)""", anchor)
    return (anchor[: mark.start()], anchor[mark.end() :]) if mark else (anchor, "")


def check_anchor(anchor: str) -> str:
    """The anchor in its one spelling. It can only name something inside the project."""
    path, target = split_anchor(one_line(anchor))
    parts = [part for part in path.replace("\\", "/").split("/") if part != "."]
    if not any(parts) or not parts[0] or ".." in parts or re.match("[A-Za-z]:|~/", path):
        raise InvalidInputError(f"the anchor {anchor[:80]!r} must be a path inside the project")
    if len(anchor) > 500:
        raise InvalidInputError(f"the anchor {anchor[:40]!r}… is longer than 500 characters")
    return "/".join(filter(None, parts)) + (f"#{target}" if target else "")


def symbol_name(anchor: str) -> str:
    """The last part of the symbol that an anchor names, if it names one."""
    target = split_anchor(anchor)[1]
    return "" if target.startswith(("'", '"')) else re.split(r"\.|::", target)[-1]
