"""The part of a message that is the user's own voice. Rules may come from nowhere else."""

import re

from brain.agents.tagged_blocks import without_blocks

_MAX_LINE = 1500
_MAX_LINES = 40
_MAX_CHARACTERS = 6000
_TAIL_LINES = 4

# These mark a whole message that a host, a skill or another agent wrote in the user's turn.
_GENERATED = (
    "Base directory for this skill",
    "This session is being continued",
    "Caveat: The messages below",
    "Implement the following plan",
    "Stop hook feedback",
    "[Request interrupted",
    "Another Claude session",
    "---\n",
)
_EXPANSION_TAGS = ("<command-name>", "<command-message>")
_WRAPPERS = ("project-notes", "system", "ide_", "local-command", "task-", "bash-", "attach")

_QUOTED = (">", "|", "│", "⎿", "⏺", "●", "❯", "$ ", "+ ", "//", "/*", "＞", "❌", "💡", "✅")
_OUTPUT = (
    r"(?a)\[?\d{4}[-/]\d\d[-/]\d\d|\[?\d\d:\d\d:\d\d|\[?(?:INFO|WARN|DEBUG|ERROR|FAIL|TRACE)"
    r"|Traceback |File \"|at \S+ ?\(|npm (?:ERR|WARN|warn|error)|diff --git|@@ "
    r"|(?:[\w.]*(?:Error|Exception)|[Ww]arning|error|fatal|panic|hint|remote)(?:\[\w+\])?: "
    r"|\S+\.\w+:\d+[: ]|\w+@[\w.-]+[: ].*[$%#] |[{}]|(?:Assistant|Claude|User|Human): "
)
_HANDS_OVER = (
    r"(?a)\b(?:says?|said|wrote|reads|output|logs?|errors?|this|following|below|comments?"
    r"|feedback|review|response|reply|message|readme|docs?|page|text|prompt|email)$"
)
# Within a line, a colon more often follows the user's own topic: "Error messages: keep them short".
_HANDS_OVER_IN_LINE = (
    r"(?ai)(?:(?<!\bi )(?<!\bwe )(?<!\bi just )(?<!\bi already )\b(?:says|said|wrote|writes|reads)"
    r"|\b(?:docs|they) say|\b(?:here(?:['’]s| is| are)|this is|from|pasting|quoting) "
    r"(?:[\w'#]+ ){1,3}(?:issue|ticket|text|comment|e-?mail|review|reply|readme|docs|post|answer"
    r"|output)(?: from \w+)?|\b(?:issue|ticket|e-?mail) (?:text|body|description)"
    r"|(?:issue|readme|チケット|メール|レビュー|ドキュメント)の?(?:本文|内容|コメント|抜粋)"
    r"(?:です|はこちら)?|書いてあ(?:る|ります)|言われ(?:た|ました))(?:: |：)"
)
_OWN_LIST = ("remember", "rule", "from now on", "follow these", "覚えて", "ルール", "今後")
_JAPANESE_PASTES = ("以下", "下記", "ログ", "エラー", "出力", "内容", "コメント", "レビュー")


def own_words(message: str) -> str:
    """`message` without code, pastes, quotations, expansions and what hosts wrap around it."""
    if any(tag in message for tag in _EXPANSION_TAGS):
        return ""
    text = without_wrappers(message.replace("\r\n", "\n")).strip()
    if text.startswith(_GENERATED):
        return ""
    lines = _before_paste(_outside_fences(text.split("\n")))
    prose = [line for line in lines if line.strip()]
    if len(prose) > _MAX_LINES or sum(map(len, prose)) > _MAX_CHARACTERS:
        lines = _opening(lines)  # Nobody types this much: the rest was pasted.
    return "\n".join(line for line in lines if _is_typed(line)).strip()


def without_wrappers(text: str) -> str:
    """Without any tagged block, whoever's it is: a rule must not come from a paste."""
    return without_blocks(text, is_block=lambda _: True, may_be_cut_off=_WRAPPERS)


def _outside_fences(lines: list[str]) -> list[str]:
    kept, fence = [], ""
    for line in lines:
        start = line.lstrip()
        if fence:
            fence = "" if start.startswith(fence) or line.rstrip().endswith(fence) else fence
        elif start.startswith(("```", "~~~", '"""')):
            fence = start[: len(start) - len(start.lstrip(start[0]))]
            fence = "" if fence in start[len(fence) :] else fence
        elif line.count("```") == 1:
            kept.append(line.partition("```")[0])
            fence = "```"
        else:
            kept.append(line)
    return kept


def _before_paste(lines: list[str]) -> list[str]:
    """Up to a document or output. After output, a short last paragraph is the user's again."""
    for index, line in enumerate(lines[: _MAX_LINES * 4]):
        if line.startswith(("# ", "## ", "### ")) and index + 1 < len(lines):
            return lines[:index]
        lead = re.search(_HANDS_OVER_IN_LINE, line[:_MAX_LINE])
        if lead and not any(word in line[: lead.end()].lower() for word in _OWN_LIST):
            return [*lines[:index], line[: lead.end()]]
        if _hands_over(line.rstrip()):
            return lines[: index + 1]
        if len(lines) > 1 and re.match(_OUTPUT, line.lstrip()[:200]):
            return lines[:index] + _opening(lines[:index:-1], closed=True)[::-1]
    return lines


def _hands_over(line: str) -> bool:
    """Whether the line announces somebody else's text: "the README says:"."""
    lead = line[-80:].lower()
    if any(word in lead for word in _OWN_LIST):
        return False
    if not lead.endswith((":", "：")):
        return lead.startswith(("以下", "下記"))
    lead = lead[:-1]
    return any(word in lead for word in _JAPANESE_PASTES) or bool(re.search(_HANDS_OVER, lead))


def _opening(lines: list[str], *, closed: bool = False) -> list[str]:
    """The first paragraph if it is short; else its first line, unless it has to be `closed`."""
    for index, line in enumerate(lines[: _TAIL_LINES + 1]):
        if not line.strip():
            return lines[:index]
    return [] if closed else lines[:1]


def _is_typed(line: str) -> bool:
    start = line.lstrip()
    if len(line) > _MAX_LINE or start.startswith(_QUOTED) or line.startswith(("    ", "\t")):
        return False
    return ": " not in start[:80] or not re.match(_OUTPUT, start[:200])
