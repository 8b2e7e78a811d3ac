"""The clauses of an English sentence, and which of them give an order."""

import re

from brain.learn.language.reading import has

# What a developer does, as opposed to what a product does (show, return, render).
WORK = (
    r"(?:use|run|commit|push|force[- ]push|merge|rebase|amend|squash|write|add|put|keep|ask|check"
    r"|edit|modify|change|touch|delete|remove|create|make|install|import|test|update|follow|prefer"
    r"|include|skip|mock|hard-?code|deploy|release|publish|read|name|format|lint|answer|reply"
    r"|respond|speak|tell|explain|verify|confirm|assume|guess|leave|log|store|start|open|work|do"
    r"|call|pin|bump|generate|document|mention|disable|ignore|bypass|suppress|swallow|wrap|stage"
    r"|switch|fall ?back|rely|pull|branch|build|restart|kill|reset|revert|look|search|wait|pass"
    r"|set|give|get|let|try|fix|handle|validate|treat|define|declare|expose|share|print|save|stop"
    r"|review|delegate|apologi[sz]e|introduce|refactor|rename|overwrite|drop|stick|avoid|ensure"
    r"|double[- ]check|prefix|sign|tag|place|clean|translate|comment|throw|catch|cast|execute"
    r"|link|attach|split|group|sort|return early|consult|plan|summari[sz]e|list|provide|apply"
    r"|connect|reuse|prioriti[sz]e|favou?r|quote|cite|specify|activate|regenerate|rebuild|bother"
    r"|type|annotate|inline|duplicate|copy|move|export|maintain|close|report|say|propose|suggest"
    r"|choose|pick|download|upload|submit|discuss|clarify|send|post|compile|browse|spawn|refer"
    r"|research|investigate|reproduce|record|note|reference|source|pipe|chain|deprecate|upgrade)"
)
# After "always", "never" or "you should" comes a verb, often one that is not listed above.
# It gives no order if it is inflected, names a state, or is what a product does.
_NO_ACTION = (
    r"(?:\w+(?:[^e]ed|[^su]s|ly)|\w{3,}ing|be(?:en)?|ha[ds]|have|got|did|done|seen?|saw|went|made"
    r"|ran|knew|know|thought|said|heard|fe(?:el|lt)|seem|look like|end up|fail|crash|break|happen"
    r"|mind|should|must"
    r"|show|display|hide|render|appear|return|redirect|navigate|scroll|play|load"
    r"|expand|collapse|an?|the|th(?:is|at|ere)|[oi]n|at|to|of|for|with|when|if|and|or|not|again"
    r"|before|after|enough|gonna|errors?|i|we|you|it)\b"
)
ACTION = rf"(?:{WORK}|(?!{_NO_ACTION})[a-z][a-z-]+)\b"
FILLER = (
    r"(?:(?:no|nope|yes|yeah|ok|okay|oh|hey|wait|actually|also|and|but|so|then|please|pls|just"
    r"|again|btw|fyi|note(?: that)?|important|ugh|seriously|well|thanks)\b[\s,:!.-]*)*"
)
ADDRESS = (
    r"(?:(?:you|we|claude|(?:the )?agents?)(?: (?:should|must|need to|have to|are to)|'ll) "
    r"|i(?:'d| would)? (?:want|need|like|expect) (?:you|us) to |let'?s |(?:can|could) you "
    r"|(?:make|be) sure (?:to|(?:that )?(?:you|we)) |(?:remember|don'?t forget) to ){0,2}"
    r"(?:please |just )?"
)
NOT = (
    r"(?:never(?: ever)?|(?:do not|don'?t)(?: ever)?|stop|quit|avoid|no more"
    r"|(?:should|must)(?: not|n'?t)|no longer|not to|not allowed to)"
)
_CLAUSE_END = (
    r"(?:[,;:] | [-–]+ | ?— ?| (?=(?:but|so|and) (?:please |always |never |don'?t |do not |use "
    r"|make sure |let'?s |we |you |in the future |next time )))(?=[^`]*(?:`[^`]*`[^`]*)*$)"
)
REMINDER = (
    r"\b(?:i(?:'ve| have)? (?:already |just )?(?:told you|keep telling you)"
    r"|(?:as|like) i (?:said|mentioned)(?= before| earlier)"
    r"|how many times (?:do|have|must) i (?:\w+ ){0,2}(?:tell|told|say)(?: you)?)"
    r"(?: (?:before|already|earlier|explicitly|twice|\w+ times))?[,:]? "
)
_ASKS = r"(?:why|how|what|should|shall|is|are|does|did|do (?:we|you|i)|would|can we)\b"
_ASKS_FOR_A_HABIT = r"\b(?:can|could) you (?:please )?(?:always|never|stop \w+ing)|from now on"
_FOLLOW_UP = r"(?:[,;]| [-–—]+) (?:so |and )?(?:why|how|what|where|(?:can|could|did) you)\b"
_SCOPE = (
    r"(?:from now on|(?:going|moving) forward|in (?:the )?future|next time"
    r"|remember(?: that)?(?! to ))"
)
# The comma after it is often left out: "after every change run the tests".
_OCCASION = (
    r"(?i)^(?:(?:whenever|every ?time) you \w+ [^,]+?|(?:before|after) (?:every|each|any) \w+)"
    r"(?= (?:always|please|make sure|run|update|add|check|write|ask) )"
)
_MEANINGFUL_NO = r"no (?:need|more|back|legacy|\w+ in )"


def statement_in(sentence: str) -> str:
    """`sentence` without the question that it ends in, or "" if it only asks."""
    if has(REMINDER, sentence):
        return sentence
    if has(rf"^{FILLER}{_ASKS}", sentence):
        return ""
    if "?" not in sentence or has(_ASKS_FOR_A_HABIT, sentence):
        return sentence
    follow_up = has(_FOLLOW_UP, sentence)
    return sentence[: follow_up.start()] if follow_up else ""


def clauses_of(statement: str) -> list[str]:
    parts = re.split(_CLAUSE_END, re.sub(_OCCASION, r"\g<0>,", statement))
    return [clause for part in parts if (clause := bare(part))]


def bare(clause: str) -> str:
    """Without the words that lead up to it: "ok so from now on"."""
    lead = has(rf"^(?!{_MEANINGFUL_NO}){FILLER}(?:{_SCOPE} |{REMINDER})?", clause)
    return clause[lead.end() if lead else 0 :].strip(" .!")


def forbids(clause: str) -> bool:
    subject = r"(?:(?:you|we|i)(?:'re| are)? )?"
    return bool(has(rf"^(?:{ADDRESS}|{subject}){NOT} (?!forget|know|think|have|see)\w", clause))


def directs(clause: str) -> bool:
    listed = rf"(?:{ADDRESS}|we )(?:always |only )?{WORK}"
    return bool(has(rf"^(?:{listed}|(?:you (?:should|must|can|may)|always) {ACTION}) \S", clause))


def is_order(clause: str) -> bool:
    return forbids(clause) or directs(clause)
