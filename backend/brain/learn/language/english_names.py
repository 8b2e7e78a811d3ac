"""The tools and commands that an English rule names as wrong and as right."""

import re

from brain.learn.language.english_clauses import NOT
from brain.learn.language.reading import ARGUMENTS, TOOLS, has

_NAME = rf"(`[^`]+`|\"[^\"]+\"|[\w@.+/-]*[\w+]{ARGUMENTS}*)"
_SOMETIMES = r"\b(?:unless|without|except|until|while|when|if|before|after|during)\b"
_SOMEWHERE = r"^ (?:in|for|on|to|at) (?!(?:this|our|the) (?:repo|proj|codebase|future)|all\W*$)"
_NAME_ENDS = (
    r"(?=\W*$|[,;]| (?:here|in|for|on|to|or|and|but|any ?more|again|ever|at|instead|rather|not"
    r"|over|directly|please|from|going|because|since|use|[-–—]) ?\b| [-–—] )"
)
_NO_NAME = r"^(?:it|th(?:is|at|ese|ose|em|e)|an?|anything|one|your|my|to|using)$"
_NAMED = _NAME + _NAME_ENDS
# A comma alone makes no list: in "don't use npm, pnpm please" it starts another clause.
_REST_OF_LIST = rf"(?:(?:, {_NAME})*,? (?:n?or|and) {_NAMED})*"
_BAN = (
    rf"\b{NOT} (?:want (?:you )?to )?"
    rf"(?:(?:use|using|run|running|call|calling) |(?:do )?(?=`|{TOOLS}{ARGUMENTS}))"
)
_CHOICE = r"\b(?:use|prefer|run) "
_CONTRAST = rf"(?:instead of|rather than|, not|{_CHOICE}\S+{ARGUMENTS}* (?:not|over)) (?:using )?"


def names_in(order: str) -> tuple[str, str]:
    """What to avoid and what to prefer. A ban that holds only sometimes names nothing."""
    avoid = has(_BAN + _NAMED + _REST_OF_LIST, order)
    if not avoid and has(_CHOICE, order):
        avoid = has(_CONTRAST + _NAMED + _REST_OF_LIST, order)
    if avoid and (has(_SOMETIMES, order) or has(_SOMEWHERE, order[avoid.end() :])):
        avoid = None
    allowed = re.sub(_BAN, " ", order, flags=re.IGNORECASE)
    # "Run X" alone is a step to take, not a choice between tools.
    choice = _CHOICE if avoid or has(r"\binstead\b", order) else r"\b(?:use|prefer) "
    return _name(avoid), _name(has(choice + _NAMED, allowed))


def listed_with(name: str, sentence: str) -> list[str]:
    """The others in a list that `name` opens: "npm, yarn or bun"."""
    found = has(rf"(?<![\w.-]){re.escape(name)}[`\"]?({_REST_OF_LIST})", sentence)
    others = re.split(r",? (?:n?or|and) |, ", found[1])[1:] if found else []
    return [other.strip('`"') for other in others]


def _name(found: re.Match[str] | None) -> str:
    return found[1].strip('`"') if found and not has(_NO_NAME, found[1]) else ""
