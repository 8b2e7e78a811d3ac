"""Standing instructions in English: what is wrong, why, and what to do instead."""

from brain.learn.language.english_clauses import (
    FILLER,
    WORK,
    bare,
    clauses_of,
    forbids,
    is_order,
    statement_in,
)
from brain.learn.language.english_names import names_in
from brain.learn.language.english_standing import is_standing
from brain.learn.language.reading import TOOLS, Reading, has

_REASON = r",? \(?(?:because|since|cause|otherwise|as (?=it|they|we|that)|so that) ?(.+)"
_EXPLAINS = (
    r"^(?:it|they|that|this)(?:'ll| will| can| just| always)? (?:break|cause|hide|slow|make|mess"
    r"|corrupt|leak|cost|wipe|overwrite|destroy|conflict)|^(?:it's|they're) (?:too|slow|unsafe)"
)
_FOR_NOW = (
    r"\b(?:for now|right now|this time|today|for the moment|temporar\w+|just this|this once"
    r"|(?:in|for) (?:this|that) (?:case|one|pr|task|step|file|function|test|session|branch|change)"
    r"|never ?(?:mind|give up)|maybe|perhaps|not sure|i wonder|i guess|i thought|might|what if)\b"
)
_POINTS_BACK = (
    r"^(?:\S+ ){0,4}?(?:do|doing|" + WORK + r"(?:ing)?) (?:it|that|this|these|those|them|so)"
    r"(?: (?:again|ever|anymore|first|please|instead|way|one|like|here|from|going|next|in the"
    r" future)\b.*)?\W*$|\b(?:like th(?:is|at)|th(?:is|at) way|(?:same|that|this) mistake)\b"
    r"|\bth(?:is|at) .*\bagain\W*$"
)
_UNNAMED = (
    r"^(?:\S+ ){0,3}(?:th(?:is|at|ese|ose) (?:one|file|folder|command|thing|stuff|junk)s?"
    r"|it|th(?:at|is))(?: again| anymore)?\W*$"
)
_REMARK = r"^(?:it's|that's|they're|it is|ever$|again$)"
_MAX_POINTING_WORDS = 9
_STATES = (
    r"^(?!.*\b(?:should|must|never|always|only|no|not|want|prefer|rather|like|hate|you|keep|needs?"
    r"|ha(?:ve|s) to|forbidden|banned|again|instead)\b|.*n't)"
    r".*(?:\b(?:is|are|has|have|means|uses?|runs|lives?|supports)|'s|'re) "
)
# "No npm or yarn", "no npm, only pnpm". "No npm" alone may just say what is not installed.
_TERSE_BAN = (
    rf"^(?P<wrong>no (?P<avoid>{TOOLS})(?=,? (?:n?or|ever|use|only) ?\b)(?: n?or {TOOLS})*)"
    rf"(?:,? (?:ever|here|please))*(?:, (?P<right>(?:use|only) (?P<prefer>{TOOLS})))?[.!]*$"
)


def rule_in(sentence: str) -> Reading | None:
    """The standing instruction that `sentence` gives, if it gives one."""
    if has(_TERSE_BAN, sentence):
        return parts_of(sentence)
    text = statement_in(sentence.replace("’", "'"))
    because = has(_REASON, text)
    order = text[: because.start()] if because else text
    clauses = clauses_of(order)
    if has(_FOR_NOW, order) or not is_standing(order, clauses):
        return None
    orders = list(filter(is_order, clauses))
    # In any other clause, "yet" gives a reason: "we have no users yet".
    if any(has(r"\byet\b", clause) for clause in orders):
        return None
    if orders and all(has(_POINTS_BACK, clause) for clause in orders):
        return None
    return parts_of(text)


def parts_of(sentence: str) -> Reading:
    """`sentence` taken apart as a rule, whether or not it is worded as a standing one."""
    if terse := has(_TERSE_BAN, sentence):
        return Reading("dont", **terse.groupdict(""))
    because = has(_REASON, sentence)
    order = sentence[: because.start()] if because else sentence
    clauses = clauses_of(order)
    orders = filter(is_order, clauses)
    wrong = next(filter(forbids, clauses), "")
    right = next((clause for clause in orders if not forbids(clause)), "")
    if wrong and order.find(right) > order.find(wrong):
        right = bare(order.partition(wrong)[2].lstrip(",;:-–— "))  # With any condition it has.
    reason = because[1] if because else next(filter(gives_reason, clauses[1:]), "")
    return Reading("dont", wrong, reason, right, *names_in(order))


def is_directive(sentence: str) -> bool:
    """Whether it orders, prefers or complains, as opposed to stating a fact."""
    return any(map(is_order, clauses_of(sentence))) or not has(_STATES, sentence)


def points_back(sentence: str) -> bool:
    """Whether it means nothing without the conversation: "never do that again"."""
    clauses = [clause for clause in clauses_of(sentence) if not has(_REMARK, clause)]
    return bool(clauses) and all(
        len(clause.split()) <= _MAX_POINTING_WORDS and has(f"{_POINTS_BACK}|{_UNNAMED}", clause)
        for clause in clauses
    )


def gives_reason(sentence: str) -> bool:
    return bool(has(rf"{_EXPLAINS}|^because ", sentence)) and "?" not in sentence


def alternative_in(sentence: str) -> Reading | None:
    """What to do instead, when the sentence after a prohibition says so."""
    if has(rf"^{FILLER}(?:(?:we |always )?use |instead\b)|\binstead\W*$", sentence):
        return Reading("dont", right=sentence, prefer=names_in(sentence)[1])
    return None
