"""What in a rule file's Markdown is a comment, code or an include. Hooks import this module."""

import re

_FENCED = (
    r"^[ \t>]*(?:[-*+] +)?(?P<fence>`{3,}(?![^\n]*`)|~{3,}).*?(?:^[ \t>]*(?P=fence)[`~]*[ \t]*$|\Z)"
)
_SPAN = r"(?<!`)(?P<ticks>`+)(?!`)(?:(?!\n[ \t]*\n).){1,500}?(?<!`)(?P=ticks)(?!`)"
# Only a comment that opens a line can run on past the end of its paragraph.
_COMMENT = r"^[ \t]*<!--.*?-->|<!--(?:(?!\n[ \t]*\n).)*?-->"
# Whichever opens first wins: a comment may hold a fence, and a fence a comment.
_CODE_OR_COMMENT = rf"(?ms){_FENCED}|{_SPAN}|(?P<comment>{_COMMENT})"
_INDENTED_CODE = r"(?m)(?:\A|^(?![-*+\d\s]).*\n)\n+((?:(?: {4}|\t).*\n*)+)"
_INCLUDE = r"(?<![^\s*])@((?:\\ |[^\s\0\\#*]){1,200})"
_REMOVED = "\0"


def without_comments(text: str) -> str:
    """`text` without its HTML comments. One in the middle of a line is part of the sentence."""
    if "<!--" not in text:
        return text

    code = [range(*block.span(1)) for block in re.finditer(_INDENTED_CODE, text)]

    def replace(found: re.Match[str]) -> str:
        if not found["comment"] or any(found.start() in block for block in code):
            return found[0]
        before = text[text.rfind("\n", 0, found.start()) + 1 : found.start()]
        after = text[found.end() : found.end() + 200].partition("\n")[0].partition("<!--")[0]
        is_inside = re.search(r"[^\W\d]", before.rpartition("-->")[2]) and re.search(r"\w", after)
        return found[0] if is_inside and "\n" not in found[0] else _REMOVED

    marked = re.sub(_CODE_OR_COMMENT, replace, text)
    # A line that held nothing else goes too, so that a list or a paragraph stays in one piece.
    marked = re.sub(
        rf"(?m)^[ \t]*(?:[-*+] +|\d+[.)] +)?{_REMOVED}[ \t{_REMOVED}]*(?:\n|\Z)", "", marked
    )
    return re.sub(rf"(?m) ?{_REMOVED}$|{_REMOVED} ?", "", marked)


def included_names(text: str) -> list[str]:
    """The path of each `@path` outside code and comments."""
    if "@" not in text:
        return []
    prose = re.sub(_INDENTED_CODE, lambda found: found[0].removesuffix(found[1]), text)
    names = re.findall(_INCLUDE, re.sub(_CODE_OR_COMMENT, " ", prose))
    return [name for found in names if (name := found.replace("\\ ", " ").rstrip(".,;:!?)"))]
