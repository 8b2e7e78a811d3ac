"""A lesson's text. The description holds the rule; the body only marks what is wrong and right."""

import re

from brain.learn.language.english_clauses import ADDRESS, NOT
from brain.learn.language.headline import MAX_HEADLINE, calmed, headline
from brain.learn.language.own_words import without_wrappers
from brain.learn.language.reading import Reading
from brain.learn.lesson import Lesson, marked_lines
from brain.memory.secrets import REDACTED

_MAX_COMMAND = 200
_MAX_SNIPPET = 4000
# What makes a ban of a deed. Under a ❌ it would be a double negative.
_FORBIDDING = (
    rf"(?i)^(?:{ADDRESS}|(?:you|we|i)(?:'re| are)? ){NOT} "
    r"|[はを]?(?:(?<=[一-鿿ァ-ヶーa-z]{2})しないで|するな|禁止|厳禁)(?:ください|です|ね)?$"
)


def lesson_from(
    reading: Reading, text: str, quote: str, message: str, last_command: str
) -> Lesson | None:
    """`text` is the statement, and `quote` the user's words. None for a snippet with no code."""
    parts = [text] if len(text) > MAX_HEADLINE else []  # The headline is then only its start.
    if reading.kind == "dont":
        parts.append(_rule_lines(reading, last_command))
    elif reading.kind == "snippet" and "`" not in quote and not re.search(r"[:：] ?\S", quote):
        after = without_wrappers(message).partition(quote)[2]
        code = re.match(r"(?s)\s*(```.+?\n```|`[^`\n]+`)", after[:_MAX_SNIPPET])
        if not code:
            return None
        parts.append(code[1])
    # No real command matches a name with a secret blanked out of it.
    avoid, prefer = ("" if REDACTED in name else name for name in (reading.avoid, reading.prefer))
    description, content = headline(text) or text, "\n\n".join(filter(None, parts))
    return Lesson(description, content, reading.kind, quote, (), avoid, prefer)


def _rule_lines(rule: Reading, last_command: str) -> str:
    """Only a ban is taken apart: a clause of any other rule would lose its "when" and "where"."""
    wrong = rule.avoid or re.sub(_FORBIDDING, "", calmed(rule.wrong))
    if not wrong:
        return ""
    if _ran(rule.avoid, last_command):
        wrong += f" (`{last_command}`)"
    right = rule.prefer if rule.avoid and rule.prefer else calmed(rule.right) if rule.wrong else ""
    return marked_lines(wrong, calmed(rule.reason), right)


def _ran(name: str, command: str) -> bool:
    if not name or len(command) > _MAX_COMMAND or "\n" in command or "`" in command:
        return False
    return bool(re.search(rf"(?<![\w./-]){re.escape(name)}(?![\w./-])", command))
