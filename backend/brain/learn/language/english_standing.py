"""The signs that an English statement is meant for good, not for the task at hand."""

import re

from brain.learn.language.english_clauses import (
    ADDRESS,
    FILLER,
    REMINDER,
    WORK,
    forbids,
    is_order,
)
from brain.learn.language.reading import ARGUMENTS, COMMAND, TOOLS, has

_DONT = r"(?:do not|don'?t)"
# A rule is about a kind of thing ("mocks"), a task about one thing ("the mock").
_ONE_THING = r"(?:it|this|that|these|those|them|the|anything|code|any changes?|there|here)\b"
_A_KIND = rf"(?!{_ONE_THING}|(?:an?|option|your|my|one|both|what|how|when|if)\b|\d)"
_ARTEFACT = (
    r"(?:commits?(?: messages?)?|prs?(?: titles?| descriptions?)?|pull requests|branch names"
    r"|branches|comments|docstrings|docs|documentation|tests|migrations|imports|file ?names"
    r"|dependencies|secrets|functions|components|types|code(?:base)?|skills|scripts|helpers"
    r"|modules|classes|endpoints|variables|constants|exports|specs|plans|(?:this|our) repo)"
)
_CODING_HABIT = (
    r"(?:mock\w*|stubs|fallbacks?|emojis?|em[- ]?dash\w*|comments|docstrings|inline \w+|globals?"
    r"|magic \w+|(?:default|named) exports|barrel \w+|(?:relative|absolute|wildcard) imports"
    r"|any(?: types?)?(?=\W*$|,)|type (?:casts?|assertions|hints)|ternar\w+|semicolons|enums"
    r"|(?:small|atomic) (?:commits|prs|functions)|early returns|workarounds|hacks|shims"
    r"|(?:fake|dummy|placeholder) data|abbreviations|console\.log|print statements|--[\w-]+)"
)
_BAD_PRACTICE = (
    r"(?:hard[- ]?cod\w+|mock\w*|force[- ]push\w*|amend\w*|bypass\w*|suppress\w*|swallow\w*"
    r"|fall(?:ing)? ?back|apologi\w+|over-?engineer\w*|co-?author\w*"
    r"|(?:commit|push)\w* (?:directly|straight|to))\b"
)
_RULE_FILE = r"(?:(?:claude|agents|gemini)\.md|cursor ?rules?|copilot-instructions|your memory)"

# Each of these is a standing instruction when a clause starts with it.
_ALWAYS_OR_NEVER = (
    rf"{ADDRESS}(?:always|never(?: ever)?|{_DONT} ever) (?!get )(?:{WORK}|{TOOLS}) \S",
    r"you (?:should|must|need to|have to) (?:always|never) (?!see|get|have|be\b)\w+ \S",
    rf"i (?:never|{_DONT} ever) want (?:you )?to {WORK}|i {_DONT} want you (?:to )?ever ",
    rf"{ADDRESS}(?:use|(?:make sure )?(?:we're|be) using) [^,]+"
    r" (?:everywhere|throughout|consistently|across the (?:repo|project|codebase))",
    rf"(?:use|follow|write|add) {_A_KIND}[^,]+ (?:for|in|on) (?:all|every) (?:new )?{_ARTEFACT}",
)
_LIMITS_OF_THE_AGENT = (
    rf"{_DONT} {WORK}\b.* (?:without (?:asking|my|permission|checking|telling)|unless i |yourself)",
    rf"(?:{ADDRESS}|we )only (?:ever )?{WORK} .*\b(?:when|if|after) (?:i|asked|told)\b",
    rf"{ADDRESS}(?:ask|check with) me (?:first )?before \w+ing {_A_KIND}",
    r"you(?:'re| are) (?:not allowed|never allowed|forbidden) to ",
    r"you(?:'re| are) (?:the|only|just) (?:an? |the )?(?:coordinat|orchestrat|review|plann)",
    rf"you (?:keep forgetting|always forget) to {WORK} \S",
    rf"you (?:should|must)(?: not|n'?t) (?:be )?{WORK}\w{{0,4}}ing {_A_KIND}",
    rf"{ADDRESS}(?:answer|reply|respond|speak|talk)(?: to me)? in (?:english|japanese)",
    r"i (?:always|usually|normally) (?:run|start|keep|have|commit|push|deploy)\b"
    r".* (?:myself|running|manually|by hand)",
)
_TEAM_HABITS = (
    r"we (?:always|never|only|usually|generally|typically|normally|tend to) "
    rf"(?!get|set|call|do|pass|start|check|handle|log){WORK} (?!{_ONE_THING})\S",
    rf"we (?:{_DONT}|no longer) (?:use|allow|commit|push|mock|write|do|support) {_A_KIND}\S",
    r"we use (?:{TOOLS}\b(?! v?\d)|{_A_KIND}\S+ (?:here|instead of|rather than|for (?:all|every)))",
    r"(?:we )?(?:use|follow|do) (?:conventional commits|semver|tdd)|we follow (?!th[aei]|up)",
    r"(?:our|the|my) (?:\w+ )?(?:convention|rule of thumb|policy|preference) (?:here |for \w+ )?is"
    r" (?!not|wrong|broken|fine|ok|still|missing)\S+ \S",
    r"(?:our|the) (?:rule|standard) is (?:to|that) ",
    rf"(?:you|we) (?:should|must)(?: not|n'?t) (?:be )?(?:us(?:e|ing)|{_BAD_PRACTICE}) {_A_KIND}",
)
_TASTES = (
    rf"i (?:always|generally|usually) (?:prefer|want|like) {_A_KIND}\S+ \S",
    rf"(?:i|we) (?:\w+ly |much )?prefer {_A_KIND}(?!to\b)(?:.+ (?:over|rather than) |{TOOLS}\b)",
    rf"(?:i|we) (?:\w+ly )?(?:prefer|like|hate|dislike|{_DONT} (?:like|want))"
    rf" (?:to (?:use|have|see) |using |having |any )?{_CODING_HABIT}(?! #?\d)",
    rf"i(?:'d| would)? (?:rather|prefer(?: that| if)?) you (?:{_DONT} |not )?{WORK} {_A_KIND}",
    rf"(?:i|we) (?:{_DONT}|never) want {_A_KIND}(?:\w+ ){{1,3}}in (?:\w+ )?{_ARTEFACT}\b",
)
_TOOL_CHOICES = (
    rf"(?:you|we) should (?:be using|use) (?:the )?{TOOLS}(?: cli| for | instead|$)",
    rf"(?:only )?(?:use|run) {COMMAND}(?: \w+)? (?:instead of|rather than|not|over|for (?:all|ev))",
)
_RULES_FOR_ARTEFACTS = (
    r"(?:all|every|any) new \w+ (?:must|should|needs?) ",
    r"(?:every|each) (?:pr|commit|pull request|release|bug ?fix) (?:must|should|needs?) ",
    rf"(?:(?!the |th[eo]se )\w+ ){{0,2}}{_ARTEFACT} (?:should|must|ha(?:ve|s) to|need to) "
    r"(?:always|never|only|be (?:written|named|kept|placed)|be in (?:english|japanese)|follow|use"
    r"|go (?:in|under)|live|start with|not (?:use|contain|depend|mock|import))",
    rf"(?:(?:{_DONT}|stop) (?:add|put|includ|mention|us)\w*|no) {_A_KIND}(?:\S+ ){{1,3}}"
    r"(?:in|to) (?:your |the )?(?:commits|commit messages|prs|pr descriptions|comments)\b",
)
_NO_COMPATIBILITY = (
    rf"(?:(?:we |i )?{_DONT} (?:need|want|care|worry|keep|add|maintain|have to|bother)"
    r"|(?:there(?:'s| is) )?no)(?: \w+){0,4} "
    r"(?:back(?:wards?)?[- ]?compat|legacy (?:support|code))",
    r"back(?:wards?)?[- ]?compat\w* is(?: not|n'?t) (?:needed|required|necessary|important|a conc)",
)
_OPENINGS = (
    *_ALWAYS_OR_NEVER,
    *_LIMITS_OF_THE_AGENT,
    *_TEAM_HABITS,
    *_TASTES,
    *_TOOL_CHOICES,
    *_RULES_FOR_ARTEFACTS,
    *_NO_COMPATIBILITY,
)

# These count wherever they stand in the statement.
_HENCEFORTH = r"(?:from now on|from here on|henceforth|for future reference|as a (?:general )?rule)"
_ANYWHERE = (
    rf"^{FILLER}{_HENCEFORTH}[,:]? (?!it )(?:\S+ ){{2}}\S",
    rf"(?:\S+ ){{3}}{_HENCEFORTH}\W*$",
    rf"{REMINDER}(?:not to|to|never|don'?t|we|always|use) \S+ \S",
    rf"{_RULE_FILE}.*\b(?:that|to say|so|:).*\b(?:should|must|always|never|ever|don'?t)\b.",
    rf"\b(?:add|note|mention|write|put|record|document) (?:\w+ ){{0,3}}(?:to|in) (?:\w+ )?@?"
    rf"{_RULE_FILE}(?::| that| to (?:always|never|not|use)) (?:\S+ ){{2}}",
    rf"\b(?:add|write|make) (?:\w+ ){{1,3}}rule(?: to {_RULE_FILE})?(?::| that) \S",
    rf"\b(?:use|run) {COMMAND}, not \S|\bwe use \S+, not \S|\bnot {COMMAND}, use \S",
)
# These make an order a standing one.
_FOR_GOOD = (
    rf"\b(?:{_HENCEFORTH}|going forward|moving forward|next time(?! (?:the|it|i)\b)|by convention"
    r"|in general|at all times|ever again|(?:every ?time|each time|whenever|any ?time) (?:you|we)"
    r"|when(?:ever)? (?:you )?(?:writ|creat|commit|mak|add|open)(?:e|ing|ting)?"
    r" (?:an? |new |\w+s\b)"
    r"|(?:before|after) (?:every|each|any) |before (?:you )?(?:commit|push)(?:t?ing)?\W*$"
    r"|that's (?:our|the) (?:convention|rule))"
    rf"|^{FILLER}(?:in (?:the )?future|(?:in|for) (?:this|our) (?:project|repo|codebase|team)"
    r"|(?:remember|keep in mind|rule)(?: this)?(?: that|[:,]) \S+ \S)"
)
# After anything but a ban, "in the future" is a plan for the product.
_IN_FUTURE = r"\bin (?:the )?future\b"

# A bare "don't" lasts when it names a way of working. "Don't switch models" is about now.
_BANNED_PRACTICE = (
    rf"^(?:{_DONT}|stop|avoid) (?:{_BAD_PRACTICE}"
    rf"|(?:us|add|writ|leav|put|creat)\w* (?:\w+ )?{_CODING_HABIT}"
    rf"|us(?:e|ing) (?:{TOOLS}\b|`|.+ in (?:\w+ )?{_ARTEFACT})"
    rf"|run(?:ning)? (?:{TOOLS}{ARGUMENTS}|`)|(?:edit|modify)\w* generated )"
    r"|^stop (?:us|add|writ|creat|putt|leav|committ)ing \S"
)
_ABOUT_THE_PRODUCT = (
    r"\bthe (?:\w+ )?(?:button|dialog|modal|sidebar|dropdown|popup|banner|tooltip|navbar|spinner)\b"
)
# "Just" narrows one task, and an identifier belongs to the code at hand.
_ONE_EDIT = r", just |\balready\b|\b(?-i:[a-z]+(?:[A-Z]|_[a-z]))"


def is_standing(statement: str, clauses: list[str]) -> bool:
    if has(_ABOUT_THE_PRODUCT, statement) and not has(_HENCEFORTH, statement):
        return False
    if any(has(f"^(?:{opening})", clause) for clause in clauses for opening in _OPENINGS):
        return True
    if any(has(pattern, statement) for pattern in _ANYWHERE):
        return True
    if has(_FOR_GOOD, statement) and any(map(is_order, clauses)):
        return True
    if has(_IN_FUTURE, statement) and any(map(forbids, clauses)):
        return True
    return any(map(_bans_a_practice, clauses)) and not has(_ONE_EDIT, statement)


def _bans_a_practice(clause: str) -> bool:
    outside_code = re.sub(r"`[^`]*`| here$", "", clause)
    return bool(has(_BANNED_PRACTICE, clause)) and not has(rf"\b{_ONE_THING}", outside_code)
