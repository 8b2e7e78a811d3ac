"""The signs that an English statement is meant for good, not for the task at hand."""

import re

from brain.learn.language.english_clauses import (
    ACTION,
    ADDRESS,
    FILLER,
    REMINDER,
    WORK,
    forbids,
    is_order,
)
from brain.learn.language.english_topics import (
    A_KIND,
    ABOUT_THE_PRODUCT,
    ARTEFACT,
    BAD_PRACTICE,
    CODING_HABIT,
    HABIT,
    OFTEN,
    ON_MY_WORD,
    ONE_THING,
    PRODUCTS_DO_TOO,
    PUBLISH,
    RULE_FILE,
    THE_WORK,
)
from brain.learn.language.reading import ARGUMENTS, COMMAND, TOOLS, has

_DONT = r"(?:do not|don'?t)"

# Each of these is a standing instruction when a clause starts with it.
_ALWAYS_OR_NEVER = (
    rf"{ADDRESS}(?:always|never(?: ever)?|{_DONT} ever) {HABIT} \S",
    rf"{ADDRESS}(?:always|never) (?:\w+ly )?(?:{PUBLISH}|ask|guess|assume|test)$",
    rf"you (?:(?:should|must|need to|have to) (?:always|never)|can never) (?!get ){ACTION} \S",
    rf"you (?:should|must|may) (?!get ){ACTION}.* {OFTEN}$",
    rf"{ADDRESS}{PUBLISH} (?:(?:every|all|your|the|to)\w* (?:\w+ )?)?{OFTEN}$",
    rf"i (?:never|{_DONT} ever) want (?:you )?to {WORK}|i {_DONT} want you (?:to )?ever ",
    rf"{ADDRESS}(?:use|(?:make sure )?(?:we're|be) using) [^,]+"
    r" (?:everywhere|throughout|consistently|across the (?:repo|project|codebase))",
    rf"(?:use|follow|write|add) {A_KIND}[^,]+ (?:for|in|on) (?:all|every) (?:new )?{ARTEFACT}",
)
_LIMITS_OF_THE_AGENT = (
    rf"(?:{ADDRESS}{_DONT}|you (?:should|must)(?: not|n'?t)|i {_DONT} want (?:\w+ )?you)"
    rf" (?:to )?{ACTION}(?<!stop)(?! (?:it|this|that) yourself).* {ON_MY_WORD}",
    rf"{_DONT} (?=.*\b{PUBLISH}\b).* (?:{OFTEN}|(?:until|till?) i (?:say|ask|tell))",
    rf"i (?:never|did(?: not|n'?t)) (?:allow\w*|authori[sz]\w+) (?:you|u) to {WORK} {A_KIND}",
    rf"(?:{ADDRESS}|we )only (?:ever )?{WORK} .*\b(?:when|if|after) (?:i|asked|told)\b",
    rf"{ADDRESS}(?:ask(?: me)?|check with me) (?:first )?before (?:\w+ing|you \w+) {A_KIND}",
    rf"{ADDRESS}(?:keep (?:your )?(?:answers|responses|replies|comments|commits|prs) (?:short|brief"
    r"|small|concise|minimal|to a minimum)|be (?:more )?(?:concise|brief) in your \w+s\b)",
    r"you(?:'re| are) (?:not allowed|never allowed|forbidden) to ",
    r"you(?:'re| are) (?:the|only|just) (?:an? |the )?(?:coordinat|orchestrat|review|plann)",
    rf"you (?:keep forgetting|always forget) to {WORK} \S",
    rf"you (?:should|must)(?: not|n'?t) (?:be )?{WORK}\w{{0,4}}ing {A_KIND}",
    rf"{ADDRESS}(?:answer|reply|respond|speak|talk)(?: to me)? in (?:english|japanese)",
    r"i (?:always|usually|normally) (?:run|start|keep|have|commit|push|deploy)\b"
    r".* (?:myself|running|manually|by hand)",
)
_FREEDOMS_OF_THE_AGENT = (
    rf"(?:no need to|you (?:{_DONT}|never) (?:need|have) to) (?:ask|check with me|wait for m[ey])\b"
    r"(?! (?:me )?(?:about )?(?:it|th(?:is|at|em))\b).",
    rf"(?:{_DONT}|stop) ask(?:ing)? (?:me )?(?:for )?(?:permission|confirmation|approval)",
)
_TEAM_HABITS = (
    r"we (?:always|never|only|usually|generally|typically|normally|tend to) "
    rf"(?!get|set|call|do|pass|start|check|handle|log){WORK} (?!{ONE_THING})\S",
    rf"we (?:{_DONT}|no longer) (?:use|allow|commit|push|mock|write|do|support) {A_KIND}\S",
    rf"we {_DONT} (?:want to )?{WORK} (?:any(?:body|one)\b|\S+ directly$)",
    rf"we {_DONT} (?:need|want|have) to (?:commit|check in|track) {A_KIND}\S",
    rf"we use {A_KIND}\S+ (?:here|instead of|rather than|for (?:all|every))",
    r"(?:we )?(?:use|follow|do) (?:conventional commits|semver|tdd)|we follow (?!th[aei]|up)",
    r"(?:our|the|my) (?:\w+ )?(?:convention|rule of thumb|policy|preference) (?:here |for \w+ )?is"
    r" (?!not|wrong|broken|fine|ok|still|missing)\S+ \S",
    r"(?:our|the) (?:rule|standard) is (?:to|that) ",
    rf"(?:you|we) (?:should|must)(?: not|n'?t) (?:be )?(?:us(?:e|ing)|{BAD_PRACTICE}) {A_KIND}",
)
_TASTES = (
    rf"i (?:always|generally|usually) (?:prefer|want|like) {A_KIND}\S+ \S",
    rf"(?:i|we) (?:\w+ly |much )?prefer {A_KIND}(?!to\b)(?:.+ (?:over|rather than) |{TOOLS}\b)",
    rf"(?:(?:i|we) (?:\w+ly )?)?prefer (?:to (?:use|write)|using|writing) {A_KIND}\S+ \S",
    rf"(?:i|we) (?:\w+ly )?(?:prefer|like|hate|dislike|{_DONT} (?:like|want))"
    rf" (?:to (?:use|have|see) |using |having |any )?{CODING_HABIT}(?! #?\d)",
    rf"i(?:'d| would)? (?:rather|prefer(?: that| if)?) you (?:{_DONT} |not )?{WORK} {A_KIND}",
    rf"(?:i|we) (?:{_DONT}|never) want {A_KIND}(?:\w+ ){{1,3}}in (?:\w+ ){{0,2}}{ARTEFACT}\b",
)
_TOOL_CHOICES = (
    rf"(?:you|we) should (?:be using|use) (?:the )?{TOOLS}(?: cli| for | instead|$)",
    r"(?:you|we) should be using (?!it\b|th(?:is|at|ose|em)\b)(?:\S+ ){1,2}"
    r"(?:crate|library|package|gem|sdk|cli|framework|mcp|tool|skill)\b",
    rf"use {TOOLS} to (?:run|install|manage) {A_KIND}\S",
    rf"(?:only )?(?:use|run) {COMMAND}(?: \w+)? (?:instead of|rather than|not|over|for (?:all|ev))",
)
_RULES_FOR_ARTEFACTS = (
    r"(?:all|every|any) new \w+ (?:must|should|needs?|ha(?:s|ve) to) ",
    rf"no {A_KIND}(?:\w+ ){{1,2}}(?:in|within|inside) (?:any )?{ARTEFACT}$",
    r"(?:every|each) (?:pr|commit|pull request|release|bug ?fix) (?:must|should|needs?) ",
    rf"(?:(?!the |th[eo]se )\w+ ){{0,2}}{ARTEFACT} (?:should|must|ha(?:ve|s) to|need to) "
    r"(?:always|never|only|be (?:written|named|kept|placed)|be in (?:english|japanese)|follow|use"
    r"|go (?:in|under)|live|start with|not (?:use|contain|depend|mock|import))",
    rf"(?:(?:{_DONT}|stop) (?:add|put|includ|mention|us|writ)\w*|no) {A_KIND}(?:\S+ ){{1,4}}"
    r"(?:in|to) (?:your |the |any )?(?:commits|commit messages|prs|pr descriptions|comments"
    r"|responses|replies|answers)\b",
    rf"{_DONT} (?:put|include|mention|write) any .+ in \W?{ARTEFACT}\b",
    rf"(?:(?!the |th[eo]se )\w+ )?{ARTEFACT} (?:go|belong|live) (?:in|under) \S*/",
    rf"{ADDRESS}{WORK} .*\b(?:commit (?:for|after) (?:each|every) (?:change|task|feature|fix)"
    r"|(?:with|in|for) (?:each|every) (?:pr|commit|release))$",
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
    *_FREEDOMS_OF_THE_AGENT,
    *_TEAM_HABITS,
    *_TASTES,
    *_TOOL_CHOICES,
    *_RULES_FOR_ARTEFACTS,
    *_NO_COMPATIBILITY,
)

# These count wherever they stand in the statement.
_HENCEFORTH = (
    r"(?:from (?:now|here|this point) on(?:wards?)?|henceforth|for future reference"
    r"|as a (?:general )?rule|(?:in|for) (?:all )?future (?:\w+ )?(?:sessions|chats|conversations))"
)
_REPEATEDLY = r"(?=.*\b(?:times|twice|keep telling)\b)"
_ANYWHERE = (
    rf"^{FILLER}{_HENCEFORTH}[,:]? (?!it )(?:\S+ ){{2}}\S",
    rf"(?:\S+ ){{3}}{_HENCEFORTH}\W*$",
    # "I told you to move the logo" complains of one task, unless it has been said many times.
    rf"{REMINDER}(?:not to|to not|(?:to )?(?:never|always)|{_DONT}) \S+ \S",
    rf"{REMINDER}(?:(?:to |we |(?:i|we) {_DONT} (?:want to )?)?use {A_KIND}\S|no {CODING_HABIT})",
    rf"^{_REPEATEDLY}.*{REMINDER}(?:to|we|use) \S+ \S",
    rf"{RULE_FILE}.*\b(?:that|to say|so|:).*\b(?:should|must|always|never|ever|don'?t)\b.",
    rf"\b(?:add|note|mention|write|put|record|document) (?:\w+ ){{0,3}}(?:to|in) (?:\w+ )?@?"
    rf"{RULE_FILE}(?::| that| to (?:always|never|not|use)) (?:\S+ ){{2}}",
    rf"\bupdate (?:\w+ )?@?{RULE_FILE}(?: and \S+)? to (?:say|state|clarify|require|follow)"
    r" (?!wh|how)\S+ \S",
    rf"\b(?:add|write|make) (?:\w+ ){{1,3}}rule(?: to {RULE_FILE})?(?::| that) \S",
    rf"\b(?:use|run) {COMMAND}, not \S|\bwe use \S+, not \S|\bnot {COMMAND}, use \S",
)
# These make an order a standing one.
_FOR_GOOD = (
    rf"\b(?:{_HENCEFORTH}|going forward|moving forward|next time(?! (?:the|it|i)\b)|by convention"
    r"|in general|at all times|ever again|(?<=, )ever\W*$|for (?:all|any) future \w+"
    rf"|(?:every ?time|each time|whenever|any ?time) (?:you(?! {PRODUCTS_DO_TOO}| click)"
    rf"|(?:you|we) {THE_WORK})|if you (?:ever \w+|(?:add|create|install|download) any)\b"
    r"|when(?:ever)? (?:you )?"
    r"(?:writ|creat|commit|mak|add|open(?=\w* (?:an? )?(?:pr|pull|issue)s?\b))"
    r"(?:e|ing|ting)? (?:an? |new |\w+s\b)"
    r"|(?:before|after) (?:every|each|any) |before (?:you )?(?:commit|push)(?:t?ing)?\W*$"
    r"|that's (?:our|the) (?:convention|rule))"
    rf"|(?:^|, (?=so)){FILLER}in (?:the )?future,? (?!(?:we|i|it|let'?s|add|support|build)\b)"
    rf"|^{FILLER}(?:(?:in|for) (?:this|our) (?:project|repo|codebase|team)"
    r"|(?:remember|keep in mind|rule)(?: this)?(?: that|[:,]) \S+ \S)"
)
# After anything but a ban, "in the future" is a plan for the product.
_IN_FUTURE = r"\bin (?:the )?future\b"

# A bare "don't" lasts when it names a way of working. "Don't switch models" is about now.
_BANNED_PRACTICE = (
    rf"^(?:{_DONT}|stop|avoid) (?:{BAD_PRACTICE}"
    rf"|(?:us|add|writ|leav|put|creat)\w* (?:\w+ )?{CODING_HABIT}"
    rf"|us(?:e|ing) (?:\"?{TOOLS}\b|`|terms? |.+ in (?:\w+ )?{ARTEFACT})"
    rf"|run(?:ning)? (?:{TOOLS}{ARGUMENTS}|`)|(?:edit|modify)\w* generated )"
    r"|^stop (?:us|add|writ|creat|putt|leav|committ|push|rely|ask|say)ing (?!and )\S"
)
_NO_GUESSING = (
    rf"^(?:{_DONT}|stop) (?:(?:assume|guess) anything|guessing|mak\w+ (?:assumptions|things up))$"
)
# "Just" narrows one task, and an identifier belongs to the code at hand.
_ONE_EDIT = r", just (?!use [^`])|\balready\b|\b(?-i:[a-z]+(?:[A-Z]|_[a-z]))"


def is_standing(statement: str, clauses: list[str]) -> bool:
    if has(ABOUT_THE_PRODUCT, statement) and not has(_HENCEFORTH, statement):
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
    if has(_NO_GUESSING, clause):
        return True
    return bool(has(_BANNED_PRACTICE, clause)) and not has(rf"\b{ONE_THING}", outside_code)
