"""Lessons from one message, with no LLM. They keep the user's sentence and add nothing to it."""

import re

from brain.learn.language import (
    english_facts,
    english_names,
    english_rules,
    japanese_facts,
    japanese_names,
    japanese_rules,
)
from brain.learn.language.own_words import own_words, without_wrappers
from brain.learn.language.reading import Reading
from brain.learn.language.sentences import is_japanese, sentences, without_quotations
from brain.learn.lesson import Lesson, marked_lines
from brain.memory.secrets import REDACTED

_MAX_SENTENCE = 300
# A longer message is the brief for one task, and its "never" and "always" end with that task.
_MAX_SENTENCES = 20
_MAX_COMMAND = 200
_MAX_SNIPPET = 4000
# What leads up to a lesson. A request to file a rule would read as a task in every conversation.
_LEAD_IN = (
    r"(?i)^(?:(?:no|nope|yes|yeah|ok|okay|oh|ugh|actually|btw|fyi|also)[,:!]\s+|(?:and|also|but) "
    r"|(?:please |yeah )?(?:let's )?(?:add|write|make|update)(?: me)? (?:an? (?=.{0,8}rule that)"
    r"|(?:a rule to )?\w+\.md(?::| but| to say(?: that)?) )"
    r"|(?:いや|違う|ちがう|あと|それと|あ|うーん|はい)、)+"
)


def lessons_in(message: str, last_command: str = "") -> list[Lesson]:
    """What `message` says for good. `last_command` is what the agent ran just before it."""
    said = sentences(own_words(message))
    if len(said) > _MAX_SENTENCES:
        return []
    lessons: dict[str, Lesson] = {}
    while said:
        sentence = said.pop(0)
        reading = _read(sentence)
        if reading is None:
            continue
        while reading.kind == "dont" and said and (fuller := _continued(reading, said[0])):
            reading = fuller
            sentence += ("" if sentence.endswith("。") else " ") + said.pop(0)
        description = re.sub(_LEAD_IN, "", sentence)
        if content := _content(reading, description, message, last_command):
            # No real command matches a name with a secret blanked out of it.
            avoid, prefer = ("" if REDACTED in n else n for n in (reading.avoid, reading.prefer))
            lessons[description] = Lesson(
                description, content, reading.kind, sentence, (), avoid, prefer
            )
    return list(lessons.values())


def listed_with(name: str, sentence: str) -> list[str]:
    """The others in the list that holds `name`: "npm or yarn"."""
    names = japanese_names if is_japanese(sentence) else english_names
    return names.listed_with(name, sentence) if name else []


def _read(sentence: str) -> Reading | None:
    if len(sentence) > _MAX_SENTENCE:
        return None
    if is_japanese(sentence):
        rule_in, fact_in = japanese_rules.rule_in, japanese_facts.fact_in
    else:
        rule_in, fact_in = english_rules.rule_in, english_facts.fact_in
    meant = without_quotations(sentence)
    if rule_in(meant):
        # A rule that ends in a colon is incomplete without what follows.
        return None if sentence.endswith((":", "：")) else rule_in(sentence)
    return fact_in(meant)


def _continued(rule: Reading, sentence: str) -> Reading | None:
    """`rule` with its reason or its alternative, if the next sentence gives that."""
    if len(sentence) > _MAX_SENTENCE:
        return None
    grammar = japanese_rules if is_japanese(sentence) else english_rules
    if not rule.reason and grammar.gives_reason(sentence):
        return rule._replace(reason=sentence)
    if rule.wrong and not rule.right and (instead := grammar.alternative_in(sentence)):
        return rule._replace(right=instead.right, prefer=instead.prefer)
    return None


def _content(reading: Reading, sentence: str, message: str, last_command: str) -> str:
    if reading.kind == "dont":
        return _rule_lines(reading, sentence, last_command)
    if reading.kind == "snippet" and "`" not in sentence and not re.search(r"[:：] ?\S", sentence):
        after = without_wrappers(message).partition(sentence)[2]
        code = re.match(r"(?s)\s*(```.+?\n```|`[^`\n]+`)", after[:_MAX_SNIPPET])
        return f"{sentence}\n\n{code[1]}" if code else ""
    return sentence


def _rule_lines(rule: Reading, sentence: str, last_command: str) -> str:
    wrong = rule.wrong or rule.avoid
    if _ran(rule.avoid, last_command):
        wrong += f" (`{last_command}`)"
    # Only a ban is taken apart: a clause of any other rule would lose its "when" and "where".
    right = rule.right if rule.wrong else sentence
    return marked_lines(wrong, rule.reason, right)


def _ran(name: str, command: str) -> bool:
    if not name or len(command) > _MAX_COMMAND or "\n" in command or "`" in command:
        return False
    return bool(re.search(rf"(?<![\w./-]){re.escape(name)}(?![\w./-])", command))
