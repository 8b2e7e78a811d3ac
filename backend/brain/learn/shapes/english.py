"""The demands of an English sentence. A clause with a qualifier that is not understood has none."""

import re
from collections.abc import Iterator

from brain.learn.shapes.demands import (
    CODE,
    Ban,
    Choice,
    Context,
    Demand,
    Duty,
    Moment,
    Option,
    Verb,
    hide_code,
    show_code,
)

_NEVER = (
    r"(?:never(?: ever)?|do not(?: ever)?|don'?t(?: ever)?|must not|mustn't|should not|shouldn't"
    r"|should never|must never|avoid|stop|quit|no more|no|not|refrain from)"
)
_POLITE = (
    r"^(?:(?:please|and|but|so|also|then|always|only|we|you|agents?|claude|must(?! n)"
    r"|should(?! n)|need to|have to|(?:make sure|be sure|remember|ensure)(?: to| you| that)?"
    r"|don'?t forget to|from now on|(?:no|nope|ok|hey|ugh|again)(?=,)|this "
    r"(?:project|repo\w*)),? )+"
)
_VERBS: dict[Verb, str] = {
    "run": r"run(?:ning)?|execut(?:e|ing)|invok(?:e|ing)|start(?:ing)?",
    "import": r"import(?:ing)?(?: from)?|depend(?:ing)? on",
    "edit": r"(?:hand-)?edit(?:ing|ed)?|modif(?:y|ying|ied)|chang(?:e|ing|ed)|touch(?:ing|ed)?"
    r"|alter(?:ing|ed)?|overwrit(?:e|ing|ten)|updat(?:e|ing|ed)|writ(?:e|ing) to"
    r"|mak(?:e|ing) (?:any )?(?:changes|edits) (?:to|in)",
    "create": r"creat(?:e|ing)",
    "read": r"read(?:ing)?|open(?:ing)?|access(?:ing)?|look(?:ing)? (?:at|in)|cat",
    "commit": r"commit(?:ting|ted)?|check(?:ing)? in",
    "use": r"us(?:e|es|ing|ed)(?: of)?|call(?:ing|ed)?|add(?:ing)?|writ(?:e|ing)|leav(?:e|ing)"
    r"|introduc(?:e|ing)|pass(?:ing)?|put(?:ting)?",
}
_ANY_VERB = f"(?:{'|'.join(_VERBS.values())})"
_MOMENTS: dict[Moment, str] = {
    "commit": r"commit(?:s|ting)?|check(?:ing)? in",
    "push": r"push(?:es|ing)?",
    "pr": r"prs?|pull requests?|merge requests?|submit(?:ting)?(?! (?:a|an|the|your) p)",
    "finish": r"finish(?:ing|ed)?|done|complet(?:e|ed|ing|ion)|ending|handing|hand off|wrapping up",
}
_CHANGING = (
    r"(?:chang|modif|edit|updat|touch)\w*(?: (?:to|in|of))?|mak(?:e|ing) (?:any )?changes (?:to|in)"
)
_AUXILIARIES = r"\bdo does did must should will would could can may might need \bis \bare was 's"
_CLAUSE_END = (
    r"[;()]|:\s|\s[-–—→]+\s|[—→]|\s(?=because |since |as (?:it|they|this) |so (?:that|it|we) )"
    rf"|(?:,| and| but) (?={_NEVER} |use |always |prefer |it'?s? |they(?:'re)? |we |which )"
    # "pnpm not npm" is a contrast, and "CI does not run it" is none.
    rf"|{''.join(f'(?<!{word})' for word in _AUXILIARIES.split())} (?=not (?!to |{_ANY_VERB} ))"
    r"|,? (?=instead of |rather than )"
)
_WHEN_ASKED = (
    r",? (?:unless|until|except when|except if) (?:[\w']+ ){0,4}?(?:ask|request|instruct|told|tell"
    r"|say|direct)\w*[\w ']*|,? without (?:being (?:\w+ )?(?:asked|told)|(?:an? )?explicit"
    r" (?:user )?(?:request|instruction)s?)[\w ']*"
)
_WITHOUT_ASKING = (
    r",? without (?:[\w']+ ){0,3}?(?:asking|permission|approval|confirm\w+|consent|checking with)"
    r"[\w ']*"
)
_ASK_FIRST = (
    r"^(?:ask|check with|confirm|get (?:\w+ )?(?:approval|permission|confirmation))"
    r"(?: (?:me|us|with|the|user|for|first|permission|approval|confirmation))* before (?:you )?"
)
_EXCEPTION = r"\b(?:except|unless|only (?:if|when)|other than|(?:if|where|when) possible)\b"
_CONDITION = r"(?:if|when|whenever|while|for|in|inside|on|during|once|after|before|to|with)\b"
_FILLER = (
    r"\b(?:directly|manually|by hand|yourself|ever|at all|here|again|any ?more|anywhere|please|pls"
    r"|proactively|automatically|under any circumstances|for any reason|at all costs|entirely"
    r"|(?:in|for) (?:this|the|our) (?:project|repo|repository|code ?base|monorepo)"
    r"|in (?:new |any |the |your )?code|for (?:logging|debugging|debug output))\b"
)
_THOSE = r"(?:it|them|(?:this|that|these|those)(?: \w+)?|(?:files|anything) (?:there|in it))"
_CODES = rf"{CODE}(?:(?:,? or |,? and |, ){CODE})*"
# Other ways to say what the shapes below understand, applied in order to each sentence.
_REWORDINGS = (
    # "Never run risky commands (`a`, `b`)" is about those that it lists.
    (
        rf"(^|\b{_ANY_VERB} )(?:(?!{_NEVER} |{_ANY_VERB} )[a-z-]+ ){{0,3}}"
        r"(?:files|commands|apis|functions)"
        rf",? (?:\((?:e\.g\.,? |like )?({_CODES})(?:, etc\.)?\)|(?:like|such as) ({_CODES}))",
        r"\1\2\3",
    ),
    (r" to (?:silence|suppress|hide|bypass|work around) [\w ]+| during development", ""),
    (r" with no (?=`)", ", no "),
    (r"^package manager: (\S+)$", r"use \1"),
    (r"^(?:always )?(?:use|prefer) absolute imports(?: only)?$", "no relative imports"),
    (
        r"^(?:exports: )?(?:always |only )?use named exports(?: only)?$",
        "no default exports except for configs, pages, layouts, stories",
    ),
    (r"\b(?:when|once) (?:you(?:'re| are) )?(?:done|finished)$", "before finishing"),
    (r"\b(?:with|in|for) (?:every|each) (pr|pull request|commit)$", r"before \1"),
    (r"\bmaking (\w+) code changes", r"changing \1 code"),
    (
        r"\b(?:adding|changing|updating)(?: or \w+)? (?:a |new )*dependenc\w+",
        "changing dependencies",
    ),
    (r"^(?:all )?(?:code|changes) must pass ", "run "),
    (r"\b(?:add|create|include) a changeset\b", "update changesets"),
)
_NAMED_EXCEPTION = r",? \(?except (?:for |in )?([^;()]+)\)?"
_PACKAGES = r"(?:for|to|as) (?:[\w/]+ ){0,3}?(?:package|dependenc|deps|install|everything)[\w ]*"
_NEGATIVE_HEADING = (
    r"(?:.*\b(?:never|do not|don'?t|must not|avoid|not to)(?: do| use| run| edit| modify| touch)?"
    r"(?: th\w+| the following)?|don'?ts|(?:forbidden|prohibited|banned|disallowed)(?: \w+)?)"
)


def demands_in(sentence: str, context: Context) -> Iterator[Demand]:
    """Code is hidden in the sentence and its heading."""
    heading = context.heading
    sentence = _under_heading(sentence.rstrip(".!: "), heading.rstrip(".!: "))
    sentence = _sub(_WHEN_ASKED, "", sentence)
    for pattern, reworded in _REWORDINGS:
        sentence = _sub(pattern, reworded, sentence)
    excepted = _find(_NAMED_EXCEPTION, sentence)
    exceptions = tuple(map(show_code, _listed(excepted[1]))) if excepted else ()
    if _find(_EXCEPTION, sentence := _sub(_NAMED_EXCEPTION, "", sentence)):
        return
    for part in () if exceptions else (sentence, *re.split(r"; | [-–—]+ |—", sentence)[1:]):
        if duties := list(_duties(part, heading)):
            yield from duties
            return
    place = ""
    opening = _find(r"^(?:in|inside|within|under) ([^,:]+)[,:] (.*)", sentence)
    if opening := opening or _find(r"^((?:shell )?scripts|tests|`[^`]+`): (.*)", sentence):
        place, sentence = _sub(_FILLER, "", f"in {opening[1]}")[3:], opening[2]
    for clause in _clauses(sentence):
        if _find(f"^{_CONDITION}", clause) or _has_a_purpose(clause, sentence):
            return
        yield from (ban._replace(exceptions=exceptions) for ban in _bans(clause, place, context))
        if not (place or exceptions):
            yield from _choices(clause)


def subject_of(sentence: str) -> str:
    """What it says is generated, final or the like."""
    found = _find(
        rf"^(?:[\w ]+: )?(?:the |(?:all )?files (?:in|under) )?({CODE})(?: \w+)? "
        r"(?:is|are|contains|holds)\b",
        sentence,
    )
    return show_code(found[1]) if found else ""


def recommended(sentence: str) -> Iterator[str]:
    """The names that it offers as the right way."""
    for clause in _clauses(sentence.rstrip(".!")):
        if found := _find(
            r"^(?:uses?|prefer|run|import from|\w+(?: \w+)? with) (.+?)(?: over .*)?$", clause
        ):
            names = re.findall(CODE, found[1]) or [
                _sub(r" (?:instead|for|to|here)\b.*", "", found[1])
            ]
            yield from map(show_code, names)


def _under_heading(sentence: str, heading: str) -> str:
    """The sentence with the sense that its heading, or a mark before it, gives it."""
    is_marked = sentence.startswith(("❌", "🚫", "⛔"))
    is_approved = sentence.startswith("✅")
    sentence = re.sub(r"^[^\w`./@#*-]+", "", sentence)
    if option := _find(
        rf"^({CODE})(?: [-–—]+|:) (?:always )?(?:use|pass) ({CODE})(?: to .*| flag)?$", sentence
    ):
        return f"pass {option[2]} to {option[1]}"
    if is_approved or _find(rf"^(?:{_NEVER}|always|do|prefer)\b", sentence):
        return sentence
    if _find(r"^\W*(?:always )?ask (?:me |the user )?(?:first|before)$", heading):
        return f"ask before {sentence}"
    is_mixed = _find(r"\b(?:do'?s|always|do) ?(?:and|&|/|vs)", heading)
    if is_marked or (_find(f"^{_NEGATIVE_HEADING}$", heading) and not is_mixed):
        if _find(rf"\b(?:instead|rather than|{_NEVER})\b", re.split(_CLAUSE_END, sentence)[0]):
            return sentence
        # Under "Avoid", "Use X instead of Y" is advice and no ban of X.
        if _find(r"^use [^,;(]* (?:instead of|rather than)", sentence):
            return sentence
        verb = _find(r" (run|edit|modify|touch)$", heading)
        return f"never {verb[1]} {sentence}" if verb else f"never {sentence}"
    return sentence


def _clauses(sentence: str) -> list[str]:
    sentence = _sub(r"^((?:always )?prefer .+?) over ", r"\1, not ", sentence)
    sentence = _sub(r"\b(?:hand|manually)[- ](?=edit|modif)", "", sentence)
    sentence = _sub(r"(?:,|\b and) (should|must) (?=not |never )", r"; it \1 ", sentence)
    sentence = _sub(r"^instead of ([^,]+), (.*)", r"\2, not \1", sentence)
    parts = (part.strip(" ,") for part in re.split(_CLAUSE_END, sentence, flags=re.IGNORECASE))
    clauses = (_sub("^(?:instead of|rather than) ", "not ", _sub(_POLITE, "", p)) for p in parts)
    return [clause for clause in clauses if clause and not clause.lower().startswith("not just ")]


def _has_a_purpose(clause: str, sentence: str) -> bool:
    """As in "use X for streams, not Y", where Y may be right for something else."""
    limit = _find(
        r"^(?:use|prefer) .+? ((?:when|in|if|on|inside|for \w+ tests)\b.*)",
        _sub(_FILLER, "", clause),
    )
    is_contrast = _find(r"\b(?:instead of|rather than|over)\b|(?<!do) not ", sentence)
    return bool(limit and is_contrast and not _find(_PACKAGES, limit[1]))


def _bans(clause: str, place: str, context: Context) -> Iterator[Ban]:
    instead = context.instead
    clause = _sub(_ASK_FIRST + "(.*)", r"never \1 without asking", _active(clause))
    if not (found := _find(f"^{_NEVER} (.+)", clause)):
        return
    asks = bool(_find(_WITHOUT_ASKING, found[1]))
    phrase = _sub(f"{_WITHOUT_ASKING}|{_FILLER}| {_PACKAGES}|^with ", "", found[1])
    for action in re.split(r",? or (?=push|commit|force|amend|rebase|merge|skip)", phrase):
        # In "commit or push to main", the branch belongs to both.
        branch = _find(r" (?:to|on) \S+(?: branch)?$", phrase) if " " not in action else None
        yield Ban("do", show_code(action + (branch[0] if branch else "")), place, instead, asks)
    verbs = _find(rf"^{_ANY_VERB}(?:(?:,? or |,? and |, |/)(?:{_ANY_VERB}|delete))* ", phrase)
    said = verbs[0] if verbs else "use"
    things = phrase[verbs.end() :] if verbs else phrase
    things = _sub(r"^(?:any(?:thing)? |the )?(?:files? |code )?(?:in|under|inside) ", "", things)
    if located := _find(r"^(.+?) (?:in|inside|within|under) (.+)", things):
        things, place = located[1], located[2]
    if option := re.fullmatch(r"`(-\S+)` (?:flag )?(?:with|on) `([^`]+)`", show_code(things)):
        things = hide_code(f"`{option[2]} {option[1]}`")
    names = [context.subject] if _find(f"^{_THOSE}$", things) else _listed(things)
    # A qualifier after the last name may belong to all of them.
    names = [] if _find(r"\bincluding\b", things) else names
    if len(names) > 1 and _find(r" (?:is|are|for|to|when|with|without|if|on|that|as) ", names[-1]):
        names = names[:1] if _find(" (?:is|are) ", names[-1]) else []
    for verb, pattern in _VERBS.items():
        if _find(rf"\b(?:{pattern})\b", said):
            for name in names:
                yield Ban(verb, show_code(name), show_code(place), instead, asks)


def _active(clause: str) -> str:
    """ "X is forbidden" as "never use X"."""
    for pattern, active in (
        (
            r"^(.+) (?:is|are) (?:strictly )?(?:forbidden|prohibited|banned|disallowed)$",
            r"never \1",
        ),
        (r"^(.+) (?:is|are) (?:read-only|off[- ]limits)$", r"never edit \1"),
        (rf"^(.+?) (?:must|should) (?:not|never) be (?:manually )?({_ANY_VERB})\b", r"never \2 \1"),
        (r"^leave (.+) (?:alone|untouched)$", r"never edit \1"),
        (
            r"^(?:(?:code|files) in )?(\S+) (?:must|should) "
            r"(?:not|never) ((?:import|depend|use|call) .+)",
            r"never \2 in \1",
        ),
    ):
        clause = _sub(pattern, active, clause)
    return clause


def _choices(clause: str) -> Iterator[Choice | Option]:
    clause = _sub(_FILLER, "", clause)
    name = rf"({CODE}|[\w.-]+(?: run| exec)?)"
    job = rf"(?:{_PACKAGES}|(?:for|as) (?:[\w-]+ ){{0,3}}?(?:test|format|lint)[\w ]*)"
    if found := _find(
        rf"^(?:uses?|package manager is) {name}(?: only| exclusively| with .+?)?(?: {job})?$",
        clause,
    ):
        yield Choice(show_code(found[1]))
    if found := _find(rf"^{name} (?:only|is (?:required|the (?:only )?package manager))$", clause):
        yield Choice(show_code(found[1]))
    through = r"(?:only )?(?:through|via|with|using)"
    kind = r"(?: commands?| scripts?| tools?| code)?"
    if found := _find(
        rf"^(?:run|execute|invoke|prefix) (?:all )?(\S+){kind} {through} {name}$", clause
    ):
        yield Choice(show_code(found[2]), show_code(found[1]))
    if found := _find(
        rf"^use {name} (?:to run|to execute|for running|for) (?:all )?(\S+){kind}$", clause
    ):
        yield Choice(show_code(found[1]), show_code(found[2]))
    flag = rf"(?:the )?({CODE}|--[\w-]+)(?: flag| option)?"
    if found := _find(rf"^(?:pass|use|add) {flag} (?:to|with|when running) ({CODE}|\w+)$", clause):
        yield Option(show_code(found[2]), show_code(found[1]))
    if found := _find(rf"^run ({CODE}|\w+) with {flag}$", clause):
        yield Option(show_code(found[1]), show_code(found[2]))


def _duties(sentence: str, heading: str) -> Iterator[Duty]:
    sentence = _sub(
        r"^(?:touched|changed|edited) (.+)\? ?(?:→ )?", r"after changing \1, ", sentence
    )
    sentence = _sub(
        r"^run [\w ]+?(?: \(if code changed\))?(?: [-–—]|:) (?=\w+,|`)", "run ", sentence
    )
    heading = _sub(
        r".*\b(?:(?:session|task) completion|definition of done).*", "before finishing", heading
    )
    heading = _sub(r"^pre-(commit|push|pr) check\w+$", r"before \1", heading)
    if _find(r"^(?:always )?(?:add an? changelog entry|update the changelog)$", sentence):
        yield Duty("update", ("changelog",), ("pr", "finish"))
    sentence = _sub(r"^(?!before|after|when|if|run)[\w -]{1,30}: | ?\([^)]*\)", "", sentence)
    sentence = _sub(rf"^{_NEVER} ((?:commit|push|finish)\w*) without ", r"before \1, ", sentence)
    sentence = _sub(rf"^{_NEVER} skip (.+ before )", r"run \1", sentence)
    sentence = _sub(r"\brunning\b(?= `| the | tests)", "run", sentence)
    if pair := _find(r"keep (\S+) (?:and (\S+) in sync|in sync with (\S+))$", sentence):
        one, other = show_code(pair[1]), show_code(pair[2] or pair[3])
        yield Duty("update", (one,), ("finish", "commit"), (other,))
        if pair[2]:
            yield Duty("update", (other,), ("finish", "commit"), (one,))
        return
    when = r"(?:before|prior to|after|when|whenever|if|every time|any ?time|for (?:every|each|all))"
    starts = r"(?:always |you must |please )?(?:(?:re-?)?run|update|regenerate|make sure|ensure)"
    if found := _find(rf"^({when} .+?)(?:: |(?:, | (?={starts} ))(?!or |and |`))(.+)", sentence):
        time, task = found[1], found[2]
    elif found := _find(rf"^(.+?),? ({when} .+)", sentence):
        task, time = found[1], found[2]
    elif found := _find(rf"(?:^|\()({when} [^)]+)", heading):
        task, time = sentence, found[1]
    else:
        return
    time = _sub(
        r"(?:[,;:]| [-–—]| to (?:ensure|catch|avoid|verify|make|keep|check|\w+ate)| so ).*",
        "",
        time,
    )
    moments, changed = _occasion(time)
    if added := _find(
        r"^(?:when|after|if|whenever) (?:you )?(?:add|creat)\w+ (?:an? )?(?:new )?"
        r"(?:files? (?:to|in|under) )?(\S+)$",
        time,
    ):
        moments, changed = ("finish", "commit"), (show_code(added[1]),)
    verb, things = _task(_sub(_POLITE, "", task))
    for thing in (
        re.split(r",? and (?:then )?(?:run )?|, (?:then )?(?!or )", things) if moments else ()
    ):
        options = tuple(map(show_code, re.split(",? or ", thing)))
        if thing and verb:
            yield Duty("run" if verb == "run" else "update", options, moments, changed, bool(added))


def _task(task: str) -> tuple[str, str]:
    if _find(rf"\b{_NEVER}\b|\b(?:if|consider|may|can|optional\w*|only)\b", task):
        return "", ""
    task = _sub("^rebuild$", "build", task)
    task = _sub(
        r"(?:[;:]| [-–—]|, commit | (?:and|to) (?:fix|make|ensure|verify|check|confirm)).*",
        "",
        task,
    )
    if found := _find(
        r"^(?:re-?)?(?:run|execute):? (.+?)(?: (?:to|from|in|locally|first)\b.*)?$", task
    ):
        return "run", found[1]
    if found := _find(
        r"^(.+?) (?:must |should )?(?:pass|passes|succeeds?|be run|are green)$", task
    ):
        return "run", found[1]
    if found := _find(
        r"^(?:update|add (?:an? )?(?:\w+ )?(?:entry|line|note) (?:to|in)) (.+)", task
    ):
        return "update", _sub(r" (?:too|as well|accordingly|to match)$", "", found[1])
    if found := _find(
        rf"^(?:regenerate|rebuild|format|lint)[\w ]*? (?:with|via|using|by run) ({CODE})", task
    ):
        return "run", found[1]
    if _find(
        r"^(?:lint|format|test|type-?check|build)(?:(?:,| and) \w+)*(?: (?:your |the )?code)?$",
        task,
    ):
        return "run", _sub(r" (?:your |the )?code$", "", task)
    return ("run", task) if re.fullmatch(_CODES, task) else ("", "")


def _occasion(time: str) -> tuple[tuple[Moment, ...], tuple[str, ...]]:
    """The moments by which a duty is due, and the files whose change calls for it."""
    if _find(r"^(?:before|prior to) ", time):
        limit = _find(
            r"(.+?) (?:(?:that|if (?:you|it)) (?:touch|chang|modif)\w+|changes (?:to|in)) (.+)",
            time,
        )
        time, touched = (limit[1], _listed(limit[2])) if limit else (time, [])
        if _find(r"\b(?:if|when|that|to (?:main|master|prod\w*)|large|major|release)\b", time):
            return (), ()
        named = (m for m, pattern in _MOMENTS.items() if _find(rf"\b(?:{pattern})\b", time))
        return tuple(named), tuple(map(show_code, touched))
    rest = _sub(r"^(?:for|every time|any ?time|\w+) (?:you(?:'ve| have|'re| are)? )?", "", time)
    rest = _sub(r"^done |^(?:any|every|each|all) ", "", rest)
    if _find(
        r"^(?:(?:making|make|finishing) )?(?:any |all |a series of |your )?(?:code )?"
        r"(?:changes?|edits?|modifications?|implementation)$",
        rest,
    ):
        return ("finish", "commit"), ()
    files = _find(rf"^(?:{_CHANGING}) (.+)", rest) or _find(
        r"^(?!making )(.+?) (?:changes?|(?:is|are) (?:changed|modified|updated|edited))$", rest
    )
    if not files:
        return (), ()
    named_files = _sub(r"^(?:making |or \w+ )", "", files[1])
    return ("finish", "commit"), tuple(map(show_code, _listed(named_files)))


def _listed(text: str) -> list[str]:
    return [name for name in re.split(r",? (?:or|and|nor) |, | / |(?<=`)/(?=`)", text) if name]


def _find(pattern: str, text: str) -> re.Match[str] | None:
    return re.search(pattern, text, re.IGNORECASE)


def _sub(pattern: str, replacement: str, text: str) -> str:
    return " ".join(re.sub(pattern, replacement, text, flags=re.IGNORECASE).split())
