"""The words with which the user says that something holds in all their projects."""

import re
from collections.abc import Callable

from brain.learn.language.own_words import own_words
from brain.learn.language.reading import has
from brain.learn.language.sentences import is_japanese, overlap, sentences, without_quotations
from brain.learn.lesson import Certainty, Lesson

_PLACE = r"(?:project|repo|repository|repositorie|codebase)"
_JA_PLACE = r"(?:プロジェクト|リポジトリ|レポジトリ|案件)"
_EVERYWHERE = (
    r"\b(?:in|for|across|on|(?<=applies )to|(?<=apply )to) "
    rf"(?:(?:all|any|every one)(?: of)?(?: (?:my|our))?(?: other)? {_PLACE}s?"
    rf"|every(?: single)? {_PLACE})\b(?: of mine| (?:that )?(?:i|we) (?:work on|have|own))?"
    # "Every project in this workspace" is a part of one project.
    r"(?! (?:in|under|of|inside|within|here|that|files?|folders?|directory|settings?)\b)"
    rf"|\b(?:no matter|regardless of|whatever) (?:which |what |the )?{_PLACE}\b"
    rf"|(?:どの|どんな|他の|ほかの){_JA_PLACE}(?:で|に)も"
    rf"|(?:(?:すべて|全て|全部)の|全){_JA_PLACE}(?:共通で?|で(?:は|も)?)"
)
_NOT_ONLY_HERE = r",? (?:and )?not (?:just|only) (?:in )?(?:this (?:one|project|repo)|here)"
# A sentence that only widens the one before it: "That goes for all my projects."
_ONLY_WIDENS = (
    r"^(?:and |but )?(?:(?:that|this|same)(?: rule)? ?(?:goes|applies|holds|is)?|i mean"
    r"|(?:do|remember) (?:that|this))?\W*(?:too|please)?\W*$"
    r"|^(?:これは|それは)?、?(?:同じ|同様|そう|共通|お願い)?(?:です|だよ|ね|して|します)?[。！]?$"
)
_CHOICE = r"^(?:please )?(?:use|prefer|avoid|write|keep|do not|don'?t)\b|使|書いて|ないで"
# To say where something holds is a sign that it is meant to last.
_SURER: dict[Certainty, Certainty] = {"plausible": "likely", "likely": "sure", "sure": "sure"}


def is_for_all_projects(text: str) -> bool:
    return bool(has(_EVERYWHERE, without_quotations(text)))


def without_everywhere(text: str) -> str:
    text = re.sub(f"(?ai){_NOT_ONLY_HERE}", "", text)
    text = re.sub(rf"(?ai)^\s*(?:{_EVERYWHERE})[ ,:、]*", "", text)
    return re.sub(rf"(?ai),? ?(?:{_EVERYWHERE})、?", "", text)


def lessons_with_reach(message: str, read: Callable[[str], list[Lesson]]) -> list[Lesson]:
    """What `read` finds in the message, with those for all projects marked as personal.

    `read` does not see the phrase, which it would take for a folder or a condition.
    """
    said = sentences(own_words(message)) if has(_EVERYWHERE, message) else []
    if not any(map(is_for_all_projects, said)):
        return read(message)
    kept: list[str] = []
    widened: dict[str, str] = {}  # The user's words, by the sentence that is left of them.
    for sentence in said:
        bare = without_everywhere(sentence) if is_for_all_projects(sentence) else sentence
        if bare != sentence and has(_ONLY_WIDENS, bare) and kept:
            widened[kept[-1]] = f"{kept[-1]} {sentence}"
            continue
        kept.append(bare)
        if bare != sentence:
            widened[bare] = sentence
    lessons = read("\n".join(kept))
    for bare in widened:
        if has(_CHOICE, bare) and not any(overlap(lesson.quote, bare) for lesson in lessons):
            # "Use tabs" may be for one task, until it is said to hold everywhere.
            lessons += read(f"今後は{bare}" if is_japanese(bare) else f"From now on, {bare}")
    return [_widened(lesson, widened) for lesson in lessons]


def _widened(lesson: Lesson, widened: dict[str, str]) -> Lesson:
    for bare, sentence in widened.items():
        if overlap(lesson.quote, bare):
            quote = (
                lesson.quote.replace(bare, sentence) if lesson.quote.startswith(bare) else sentence
            )
            return lesson._replace(personal=True, quote=quote, certainty=_SURER[lesson.certainty])
    return lesson
