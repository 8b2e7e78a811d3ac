"""The questions that learning puts to an LLM. Every reply is validated."""

import unicodedata

from pydantic import BaseModel

from brain.agents.transcripts.turns import Turn
from brain.learn.comparison import Verdict
from brain.learn.consent import load_prompt
from brain.learn.excerpt import abridged, excerpt
from brain.learn.lesson import Lesson, Signal, marked_lines
from brain.llm import Llm, LlmError
from brain.llm.prompts import json_lines
from brain.memory.model import Kind, Memory, parse_tags
from brain.memory.restating import MARKS
from brain.recall.principles import MAX_PRINCIPLES
from brain.text import one_line, shortened

_USERS_KINDS = ("dont", "config", "decision")
_MAX_LESSONS = 8
_MAX_TAGS = 5
_MAX_SIGNALS = 30
_MAX_CANDIDATES = 8
# The most characters that each kind of text may have.
_DESCRIPTION = 160
_CONTENT = 2000
_LINE = 300
_TERM = 60
_PRINCIPLE = 240
# In bytes, because three Japanese characters say as much as two short English words.
_SHORTEST_QUOTE = 8
_RULES_CHARACTERS = 60_000


class _Draft(BaseModel):
    kind: Kind
    turn: int
    quote: str
    description: str
    content: str = ""
    done: str = ""
    why: str = ""
    instead: str = ""
    avoid: str = ""
    prefer: str = ""
    tags: list[str] = []


class _Drafts(BaseModel):
    lessons: list[_Draft]


class _Comparison(BaseModel):
    verdict: Verdict
    name: str = ""


class _Principle(BaseModel):
    theme: str
    text: str
    sources: list[str]


class _Principles(BaseModel):
    principles: list[_Principle]


def write_lessons(
    llm: Llm, turns: list[Turn], first_new: int, signals: list[Signal]
) -> list[Lesson]:
    """The lessons in `turns[first_new:]`, from one call, or from none if nothing is signalled."""
    signals = [signal for signal in signals if signal.turn >= first_new][-_MAX_SIGNALS:]
    shown = excerpt(turns, signals)
    new = {index: text for index, text in shown.items() if index >= first_new}
    if not new:
        return []
    prompt = load_prompt(
        "lessons",
        signals=json_lines({"turn": signal.turn, "type": signal.type} for signal in signals),
        conversation=json_lines(
            {"turn": index, "new": index in new, "role": turns[index].role}
            | ({"failed": True} if turns[index].failed else {})
            | {"text": text}
            for index, text in shown.items()
        ),
    )
    said = {index: text for index, text in new.items() if turns[index].role == "user"}
    everything = _comparable("\n".join(shown.values()))
    lessons: dict[str, Lesson] = {}
    for draft in llm.ask(prompt, _Drafts).lessons:
        turn = _turn_quoted(draft, said if draft.kind in _USERS_KINDS else new)
        if turn is not None and (lesson := _lesson(draft, turn, everything)):
            lessons.setdefault(_comparable(lesson.description), lesson)
    return list(lessons.values())[:_MAX_LESSONS]


def compare(llm: Llm, lesson: Lesson, candidates: list[Memory]) -> tuple[Verdict, Memory | None]:
    """Whether `lesson` repeats or replaces one of `candidates`, which come likeliest first."""
    by_name = {memory.name: memory for memory in candidates[:_MAX_CANDIDATES]}
    if not by_name:
        return "different", None
    prompt = load_prompt(
        "compare",
        lesson=json_lines([{"text": _summary(lesson, _CONTENT)}]),
        memories=json_lines(
            {"name": name, "text": _summary(memory, _CONTENT)} for name, memory in by_name.items()
        ),
    )
    reply = llm.ask(prompt, _Comparison)
    if reply.verdict == "different":
        return "different", None
    if reply.name not in by_name:
        raise LlmError(f"the LLM named {reply.name[:40]!r}, which is not a memory it was shown")
    return reply.verdict, by_name[reply.name]


def condense(llm: Llm, rules: list[Memory]) -> list[tuple[str, str, list[str]]]:
    """At most six principles, each as its theme, its text and the names of its sources."""
    if not rules:
        return []
    share = min(max(_RULES_CHARACTERS // len(rules), _DESCRIPTION), _CONTENT)
    heaviest = sorted(rules, key=lambda rule: -rule.weight)[: _RULES_CHARACTERS // share]
    records = ({"name": r.name, "weight": r.weight, "text": _summary(r, share)} for r in heaviest)
    reply = llm.ask(load_prompt("condense", rules=json_lines(records)), _Principles)
    known = {rule.name for rule in heaviest}
    principles = []
    for principle in reply.principles:
        sources = [name for name in dict.fromkeys(principle.sources) if name in known]
        if sources and (text := _line(principle.text, _PRINCIPLE)):
            principles.append((_line(principle.theme, _TERM), text, sources))
    if not principles:
        raise LlmError("none of the LLM's principles names a rule that it was shown")
    return principles[:MAX_PRINCIPLES]


def _turn_quoted(draft: _Draft, texts: dict[int, str]) -> int | None:
    """The turn that really holds the draft's quote; of several, the nearest to the one named."""
    quote = _comparable(draft.quote)
    if len(quote.encode()) < _SHORTEST_QUOTE:
        return None
    holding = (index for index, text in texts.items() if quote in _comparable(text))
    return min(holding, key=lambda index: abs(index - draft.turn), default=None)


def _lesson(draft: _Draft, turn: int, conversation: str) -> Lesson | None:
    content = draft.content.strip()
    if draft.kind == "dont":
        # The LLM may have written the marks itself.
        parts = zip(MARKS, (draft.done, draft.why, draft.instead), strict=True)
        content = marked_lines(*(_line(text.strip().removeprefix(m), _LINE) for m, text in parts))
    description = _line(draft.description, _DESCRIPTION)
    # A snippet or a procedure that was cut short would be wrong.
    if not description or not content or len(content) > _CONTENT:
        return None
    avoid, prefer = (
        term if len(term) <= _TERM and _comparable(term) in conversation else ""
        for term in (draft.avoid.strip(), draft.prefer.strip())
    )
    tags = parse_tags(tag for tag in draft.tags if len(tag) <= _TERM)[:_MAX_TAGS]
    quote = _line(draft.quote, _LINE)
    return Lesson(description, content, draft.kind, quote, tags, avoid, prefer, turn)


def _summary(note: Lesson | Memory, limit: int) -> str:
    return abridged(f"{note.description}\n{note.content}", limit)


def _line(text: str, limit: int) -> str:
    return shortened(one_line(text), limit)


def _comparable(text: str) -> str:
    return one_line(unicodedata.normalize("NFKC", text).casefold().replace("’", "'"))
