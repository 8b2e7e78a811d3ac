"""Settings, decisions, commands and how-tos that are stated in English."""

from brain.learn.language.reading import TOOLS, Reading, has

_LEAD = r"^(?:(?:no|ok|okay|yes|also|and|so|actually|btw|fyi|note|remember)(?: that)?[ ,:]+)*"
_UNSURE = (
    r"\?|\b(?:if|maybe|might|perhaps|probably|i think|i guess|seems?|should|would|could|was|were"
    r"|for now|today|tomorrow|right now|this time|but|still|wrong|broken|fail\w*|down|in use|why"
    r"|which is)\b"
)
_SETTING = (
    r"(?:port|url|endpoint|host(?:name)?|domain|region|bucket|database|db|schema|version|timeout"
    r"|branch|directory|folder|path|registry|namespace|cluster|time ?zone|(?:project|tenant) id)"
)
_SERVICE = (
    r"(?:server|api|backend|frontend|app|database|db|staging|production|prod|dev|redis|postgres\w*"
    r"|mysql|storybook|proxy|service|dashboard|docs|config|logs|tests|secrets|migrations)"
)
_VALUE = r"(?:`[^`]+`|v?\d[\w.:]*(?: ?(?:seconds|minutes|ms))?|\S+[/.:_-]\w\S*|main|master|develop)"
_PLACE = r"(?:(?:port )?\d{4,5}|port \d+|`[^`]+`|\S*(?:/|\w[.:]\w)\S*)"
_OWNER = r"(?:(?!it\b|this\b|that\b|i\b|you\b)[\w'-]+ ){0,3}"
_DONE = r"(?: (?:now|by default|locally|in \w+))?(?:\W*$|,? (?:not|and|instead) )"
# A product's name, as opposed to "the cache" or to an identifier such as `userId`.
_PRODUCT = (
    r"(?!(?:an?|the|th(?:is|at|ese|ose|em)|it|both|one|two|some|different|only)\b)"
    r"(?-i:[A-Z][\w.+#-]*(?: [A-Z][\w.]*)?(?:,| (?:for|with|and|as our|\+) )|[A-Za-z][a-z.-]+\W*$)"
)
_PROJECT = r"(?:(?:this|our|the) (?:project|repo|codebase)|(?:this|our) (?:app|site|team))"
_SETTINGS = (
    rf"{_OWNER}{_SETTING}(?: name| number)?(?: (?:for|of) (?:\w+ ){{0,2}}\w+)? (?:is|(?:has )?"
    rf"(?:changed|moved) (?:from \S+ )?to) (?:now |always |set to |called )?{_VALUE}{_DONE}",
    rf"{_OWNER}{_SERVICE} (?:now |always )?(?:is|are|runs?|listens?|lives?|moved)(?: now)?"
    rf"(?: hosted| deployed| stored| served| kept)? (?:on|at|in|to|under) {_PLACE}{_DONE}",
    rf"(?:we|(?:this|our|the) (?:project|repo))"
    r"(?: uses?| requires?| targets?|(?:'re| are| is) (?:on|using)) "
    rf"(?:port \d+|[a-z.]+ v?\d[\d.]*|{TOOLS}\b)",
    r"i(?:'m| am) on (?:windows|mac ?os|a mac|linux|wsl|nixos)\b.*\buse \S",
    rf"(?:we use|{_PROJECT} (?:uses|is (?:built|written|hosted|deployed) (?:with|in|on)))"
    rf" {_PRODUCT}",
    rf"this is an? {TOOLS} (?:project|repo|workspace|monorepo)",
)
_DECISION = (
    r"(?:(?:we|i)(?:'ve| have)? (?:decided|agreed|settled|chose|standardi[sz]ed)"
    r"(?: (?:to|on|that|against))?|decision:|we(?:'re| are|'ll| will) (?:going|go|sticking) with"
    r"|we(?:'ve| have)? (?:switched|migrated|moved) (?:from \S+ )?to"
    r"(?= \S+(?: (?:for|because|last) .+)?$)"
    r"|let'?s (?:go|stick) with(?= \S+ (?:for (?:the|our|all)|as (?:the|our)|because)))"
    r" (?!(?:\w+ ){0,2}(?:it|that|this|them|option|your|[\dab])\b|the (?:first|second|last|latter))"
)
_RETIRED = (
    r"(?!it\b|this|that)(?:\S+ ){1,3}(?:is|are) (?:\w+ )?deprecated\b"
    r".*\b(?:now|use|instead)\b"
)
_KEEP = (
    r"\b(?:remember|save|keep|note)(?: down)? (?:this|the following|the) (?:\w+ )?"
    r"(?:command|snippet|query|script|one-liner)\b(?! (?:in|to|as|into) )"
)
_COMMAND = r"(?:the|our) (?:\w+ ){0,2}command (?:(?:to|for) [\w -]+ )?is:? `"
_HOW_TO = (
    r"to (?!be |fix (?:it|th)|do th|repro|clarify|answer|see )[\w -]{4,50}, (?:you |we )?"
    r"(?:(?:need|have) to |must |first |just )*(?:run|use|set|call|start) .*`"
    r"|(?:the way|how) (?:to|we) [\w -]{4,50} is (?:to|by|with) "
    r"|(?:you|we) (?:have|need) to (?:run|restart|activate) .+ (?:after|before|whenever) \w+ing\b"
)
_TO_REMEMBER = (
    r"(?:please )?(?:remember|(?:keep|bear) in mind)(?: though| this(?: for [\w ]+)?(?=:))?"
    r"(?:,? that|[:,]|(?= we )) (?!it |th(?:is|at) (?:is|was|one) )(?:\S+ ){3}"
)
# "Remember that bug in the parser" recalls a thing and states nothing.
_STATES = r"\b(?:is|are|has|have|must|can'?t|don'?t|doesn'?t|(?:use|need|run|live|require)s?|we)\b"


def fact_in(sentence: str) -> Reading | None:
    """The fact that `sentence` states for good, if it states one."""
    text = sentence.replace("’", "'")
    if has(_UNSURE, text.partition(" because ")[0]):
        return None
    if has(_KEEP, text) or has(_LEAD + _COMMAND, text):
        return Reading("snippet")
    if any(has(_LEAD + pattern, text) for pattern in _SETTINGS):
        return Reading("config")
    if has(rf"{_LEAD}(?:{_DECISION}|{_RETIRED})", text):
        return Reading("decision")
    to_remember = has(_LEAD + _TO_REMEMBER, text) and has(_STATES, text)
    if to_remember or has(rf"{_LEAD}(?:{_HOW_TO})", text):
        return Reading("knowledge")
    return None
