"""Standing instructions in English: who is told what, and for how long."""

import re

from brain.learn.language.reading import TOOLS, Reading, has

# What a developer does, as opposed to what a product does (show, return, render).
_WORK = (
    r"(?:use|run|commit|push|force[- ]push|merge|rebase|amend|squash|write|add|put|keep|ask|check"
    r"|edit|modify|change|touch|delete|remove|create|make|install|import|test|update|follow|prefer"
    r"|include|skip|mock|hard-?code|deploy|release|publish|read|name|format|lint|answer|reply"
    r"|respond|speak|tell|explain|verify|confirm|assume|guess|leave|log|store|start|open|work|do"
    r"|call|pin|bump|generate|document|mention|disable|ignore|bypass|suppress|swallow|wrap|stage"
    r"|switch|fall ?back|rely|pull|branch|build|restart|kill|reset|revert|look|search|wait|pass"
    r"|set|give|get|let|try|fix|handle|validate|treat|define|declare|expose|share|print|save|stop"
    r"|review|delegate|apologi[sz]e|introduce|refactor|rename|overwrite|drop|stick|avoid|ensure"
    r"|double[- ]check|prefix|sign|tag|place|clean|translate|comment|throw|catch|cast|execute"
    r"|link|attach|split|group|sort|return early|consult|plan|summari[sz]e|list|provide|apply)"
)
_FILLER = (
    r"(?:(?:no|nope|yes|yeah|ok|okay|oh|hey|wait|actually|also|and|but|so|then|please|pls|just"
    r"|again|btw|fyi|note(?: that)?|important|ugh|seriously|well|thanks)\b[\s,:!.-]*)*"
)
_ADDRESS = (
    r"(?:(?:you|we|claude|(?:the )?agents?)(?: (?:should|must|need to|have to|are to)|'ll) "
    r"|i(?:'d| would)? (?:want|need|like|expect) (?:you|us) to |let'?s |(?:can|could) you "
    r"|(?:make|be) sure (?:to|(?:that )?(?:you|we)) |(?:remember|don'?t forget) to )?(?:please )?"
)
_NOT = (
    r"(?:never(?: ever)?|(?:do not|don'?t)(?: ever)?|stop|quit|avoid|no more"
    r"|(?:should|must)(?: not|n'?t)|no longer|not to|not allowed to)"
)
_CLAUSE_END = (
    r"(?:[,;:] | [-–]+ | ?— ?| (?=(?:but|so|and) (?:please |always |never |don'?t |do not |use "
    r"|make sure |let'?s |we |you )))(?=[^`]*(?:`[^`]*`[^`]*)*$)"
)
_REASON = r",? \(?(?:because|since|cause|otherwise|as (?=it|they|we|that)|so that) ?(.+)"
_EXPLAINS = (
    r"^(?:it|they|that|this)(?:'ll| will| can| just| always)? (?:break|cause|hide|slow|make|mess"
    r"|corrupt|leak|cost|wipe|overwrite|destroy|conflict)|^(?:it's|they're) (?:too|slow|unsafe)"
)

_FOR_GOOD = (
    r"\b(?:from now on|from here on|going forward|moving forward|henceforth|in (?:the )?future"
    r"|next time|as a (?:general )?rule|by convention|in general|at all times|ever again"
    r"|(?:every ?time|each time|whenever|any ?time) (?:you|we)|for future reference"
    r"|when(?:ever)? (?:you )?(?:writ|creat|commit|mak|add|open)(?:e|ing|ting)?"
    r" (?:an? |new |\w+s\b)"
    r"|(?:before|after) (?:every|each|any) |before (?:you )?(?:commit|push)(?:t?ing)?\W*$"
    r"|^(?:in|for) this (?:project|repo|repository|codebase)"
    r"|that's (?:our|the) (?:convention|rule))"
)
_FOR_NOW = (
    r"\b(?:for now|right now|this time|yet|today|for the moment|temporar\w+|just this|this once"
    r"|(?:in|for) (?:this|that) (?:case|one|pr|task|step|file|function|test|session|branch|change)"
    r"|never ?mind|maybe|perhaps|not sure|i wonder|i guess|i thought|might|what if)\b"
)
_POINTS_BACK = (
    r"^(?:\S+ ){0,4}?(?:do|doing|" + _WORK + r"(?:ing)?) (?:it|that|this|these|those|them|so)"
    r"(?: (?:again|ever|anymore|first|please|instead|way|one|like|here|from|going|next|in the"
    r" future)\b.*)?\W*$|\b(?:like th(?:is|at)|th(?:is|at) way|(?:same|that|this) mistake)\b"
    r"|\bth(?:is|at) .*\bagain\W*$"
)
_PARTICULAR = r"\b(?:it|this|that|these|those|them|the|anything|code|any changes?|there|here)\b"
_PRACTICE = (
    r"(?:us(?:e|ing)|hard-?cod\w+|mock\w*|force[- ]push\w*|amend\w*|bypass\w*|suppress\w*"
    r"|swallow\w*|fall(?:ing)? ?back|apologi\w+|(?:commit|push)\w* (?:directly|straight|to))\b"
    r"|(?:add|writ|commit|leav|put|includ|skip|disabl|creat|edit|switch|run)\w* (?:\S+ )?"
    r"(?:\w+[^\Ws]s\b|`)"
)
# "Just" narrows one task, and an identifier belongs to the code at hand.
_ONE_EDIT = r", just |\b(?-i:[a-z]+(?:[A-Z]|_[a-z]))"
_ARTEFACT = (
    r"(?:commits?(?: messages?)?|prs?(?: titles?| descriptions?)?|pull requests|branch names"
    r"|branches|comments|docstrings|docs|documentation|tests|migrations|imports|file ?names"
    r"|dependencies|secrets|functions|components|types|code|skills|scripts)"
)
_RULE_FILE = r"\b(?:(?:claude|agents|gemini)\.md|cursor ?rules?|copilot-instructions|your memory)"
_REMINDER = (
    r"\b(?:i(?:'ve| have)? (?:already |just )?(?:told you|keep telling you)"
    r"|how many times (?:do|have|must) i (?:\w+ ){0,2}(?:tell|told|say)(?: you)?)"
    r"(?: (?:before|already|twice|\w+ times))?[,:]? "
)
# Each of these is a standing instruction when a clause starts with it.
_STANDING = (
    rf"{_ADDRESS}(?:always|never(?: ever)?|(?:do not|don'?t) ever) (?!get ){_WORK} \S",
    rf"(?:do not|don'?t) {_WORK}\b.* (?:without (?:asking|my|permission|checking)|unless i )",
    r"(?:(?:do not|don'?t|stop) (?:add|put|includ|mention|us)\w*|no) (?!it |th[aei])(?:\S+ ){1,3}"
    r"(?:in|to) (?:your |the )?(?:commits|commit messages|prs|pr descriptions|comments)\b",
    rf"(?:you|we) (?:should|must)(?: not|n'?t) (?:be )?(?:{_PRACTICE})(?! (?:it|th[aeio]))",
    rf"(?:you|we) should (?:be using|use) (?:the )?{TOOLS}(?: cli| for | instead|$)",
    r"(?:we )?(?:use|follow) (?:conventional commits|semver|tdd)|we follow (?!th[aei]|up)",
    r"i (?:always |generally |usually )(?:prefer|want|like) (?!th[aeio]|it\b)\S+ \S",
    rf"(?:{_ADDRESS}|we )only (?:ever )?{_WORK} .*\b(?:when|if|after) (?:i|asked|told)\b",
    r"(?:all|every) new \w+ (?:must|should|needs?) ",
    rf"we (?:always|never|only) (?!get|set|call|do|pass|start|check|handle|log){_WORK} \S",
    r"we (?:do not|don'?t|no longer) (?:use|allow|commit|push|mock) (?!it|th[aeio])\S",
    rf"we use (?:{TOOLS}\b|\S+ (?:here|instead of|rather than))",
    rf"(?:only )?use {TOOLS}(?: \w+)? (?:instead of|rather than|not|over|for (?:all|every))",
    r"i (?:always |generally |usually |strongly )?prefer (?!th[aeio]|it|option|to\b|\d).+ over ",
    r"i (?:do not|don'?t|never) (?:ever )?want you (?:to )?ever ",
    rf"(?:i|we) (?:do not|don'?t|never) want (?:any )?\w+ in (?:\w+ )?{_ARTEFACT}",
    rf"i never want (?:you )?to {_WORK}",
    r"you(?:'re| are) (?:not allowed|never allowed|forbidden) to ",
    r"you(?:'re| are) (?:the|only|just) (?:an? |the )?(?:coordinat|orchestrat|review|plann)",
    rf"(?:all |every |new |our )*{_ARTEFACT} (?:should|must|ha(?:ve|s) to|need to) "
    r"(?:always|never|be written|be in (?:english|japanese)|follow|use|go in|live in|start with)",
    r"(?:our|the) (?:convention|rule|policy|standard) (?:here )?is (?:to|that) ",
    rf"{_ADDRESS}(?:use|(?:we're|be) using) [^,]+ (?:everywhere|throughout|consistently)",
    r"(?:(?:we )?(?:do not|don'?t) (?:need|want|care about|worry about|keep|add)"
    r"|(?:there(?:'s| is) )?no(?: need for)?)"
    r" (?:any |to \w+ )?(?:backwards?[- ]compat|legacy (?:support|code))",
    rf"{_ADDRESS}(?:answer|reply|respond|speak|talk)(?: to me)? in (?:english|japanese)",
)

_NAME = (
    r"(`[^`]+`|\"[^\"]+\"|[\w@.+/-]*[\w+]"
    r"(?: (?:push|reset|add|install|commit|compose|stash|rebase|apply))?(?: -[\w-]+)*)"
)
_SOMETIMES = r"\b(?:unless|without|except|until|while|when|if|before|after|during)\b"
_SOMEWHERE = r"^ (?:in|for|on|to|at) (?!(?:this|our|the) (?:repo|proj|codebase|future)|all\W*$)"
_NAME_ENDS = (
    r"(?=\W*$|[,;]| (?:here|in|for|on|to|or|and|but|any ?more|again|ever|at|instead|rather|not"
    r"|over|directly|please|from|going|because|since|use|[-–—]) ?\b| [-–—] )"
)
_NO_NAME = r"^(?:it|th(?:is|at|ese|ose|em|e)|an?|anything|one|your|my)$"


def rule_in(sentence: str) -> Reading | None:
    """The standing instruction that `sentence` gives, if it gives one."""
    text = sentence.replace("’", "'")
    because = has(_REASON, text)
    order = text[: because.start()] if because else text
    clauses = [clause for part in re.split(_CLAUSE_END, order) if (clause := _bare(part))]
    if has(_FOR_NOW, order) or _is_question(text) or not _is_standing(order, clauses):
        return None
    orders = [clause for clause in clauses if _forbids(clause) or _directs(clause)]
    if orders and all(has(_POINTS_BACK, clause) for clause in orders):
        return None
    wrong = next(filter(_forbids, clauses), "")
    right = next((clause for clause in orders if not _forbids(clause)), "")
    if wrong and order.find(right) > order.find(wrong):
        right = _bare(order.partition(wrong)[2].lstrip(",;:-–— "))  # With any condition it has.
    reason = because[1] if because else next(filter(gives_reason, clauses[1:]), "")
    return Reading("dont", wrong, reason, right, *_names(order))


def gives_reason(sentence: str) -> bool:
    return bool(has(rf"{_EXPLAINS}|^because ", sentence)) and "?" not in sentence


def alternative_in(sentence: str) -> Reading | None:
    """What to do instead, when the sentence after a prohibition says so."""
    if has(rf"^{_FILLER}(?:(?:we |always )?use |instead\b)|\binstead\W*$", sentence):
        return Reading("dont", right=sentence, prefer=_names(sentence)[1])
    return None


def _is_standing(order: str, clauses: list[str]) -> bool:
    if any(has(f"^{pattern}", clause) for clause in clauses for pattern in _STANDING):
        return True
    if has(_FOR_GOOD, order) and any(_forbids(c) or _directs(c) for c in clauses):
        # At the end of a clause, "in the future" is a plan for the product.
        return not has(r"\w in (?:the )?future\b", order) or any(map(_forbids, clauses))
    if has(rf"{_REMINDER}(?:not to|to|never|don'?t|we|always|use) \S+ \S", order):
        return True
    if has(rf"^{_FILLER}(?:remember|keep in mind|rule)(?: this)?(?: that|[:,]) \S+ \S", order):
        return any(_forbids(c) or _directs(c) for c in clauses)
    if has(rf"{_RULE_FILE}.*\b(?:that|to say|:).*\b(?:should|must|always|never|ever)\b.", order):
        return True
    if has(rf"\b(?:add|write|make) (?:\w+ ){{1,3}}rule(?: to {_RULE_FILE})?(?::| that) \S", order):
        return True
    if has(rf"\buse {TOOLS}, not \S|\bwe use \S+, not \S|\bnot {TOOLS}, use \S", order):
        return True
    return any(map(_forbids_a_practice, clauses)) and not has(_ONE_EDIT, order)


def _forbids_a_practice(clause: str) -> bool:
    """Whether a bare "don't" is about a kind of thing (mocks), not one thing (the mock)."""
    opening = has(rf"^(?:do not|don'?t|stop|avoid) (?={_PRACTICE})", clause)
    return bool(opening) and not has(_PARTICULAR, re.sub(r"`[^`]*`| here$", "", clause))


def _forbids(clause: str) -> bool:
    subject = r"(?:(?:you|we|i)(?:'re| are)? )?"
    return bool(has(rf"^(?:{_ADDRESS}|{subject}){_NOT} (?!forget|know|think|have|see)\w", clause))


def _directs(clause: str) -> bool:
    return bool(has(rf"^(?:{_ADDRESS}|we )(?:always |only )?{_WORK} \S", clause))


def _is_question(text: str) -> bool:
    if has(rf"{_REMINDER}|\b(?:can|could) you (?:please )?(?:always|never)", text):
        return False
    asks = (
        rf"^{_FILLER}(?:why|how|what|should|shall|is|are|does|did|do (?:we|you|i)|would|can we)\b"
    )
    return "?" in text or bool(has(asks, text))


def _bare(clause: str) -> str:
    scope = r"from now on|going forward|in (?:the )?future|next time|remember that"
    lead = has(
        rf"^(?!no (?:need|more|back|legacy|\w+ in )){_FILLER}(?:(?:{scope}) |{_REMINDER})?", clause
    )
    return clause[lead.end() if lead else 0 :].strip(" .!")


def _names(order: str) -> tuple[str, str]:
    """What is named as wrong and as right. A ban that holds only sometimes names nothing."""
    named = _NAME + _NAME_ENDS
    ban = rf"\b{_NOT} (?:use|using|run|running|call|calling) "
    banned = has(ban + named, order) or has(rf"\b{_NOT} (?=`){named}", order)
    contrast = has(rf"(?:instead of|rather than|, not) (?:using )?{named}", order)
    contrast = contrast or has(rf"\b(?:use|prefer) \S+ (?:not|over) {named}", order)
    if not has(r"\b(?:use|prefer|run) ", order):
        contrast = None
    avoid = banned or contrast
    if avoid and (has(_SOMETIMES, order) or has(_SOMEWHERE, order[avoid.end() :])):
        avoid = None
    allowed = re.sub(ban, " ", order, flags=re.IGNORECASE)
    prefer = has(rf"\b(?:use|prefer{'|run' if avoid else ''}) {named}", allowed)
    return _name(avoid), _name(prefer)


def _name(found: re.Match[str] | None) -> str:
    return found[1].strip('`"') if found and not has(_NO_NAME, found[1]) else ""
