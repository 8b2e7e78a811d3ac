"""What to call a section, and which kind of memory it is."""

import re

from brain.importers.rules.sections import Section
from brain.memory.model import Kind

_SHORT_TITLE = 24
_LONGEST_GIST = 90
_FENCED = re.compile(r"(?ms)^[ \t]*(`{3,}|~{3,}).*?(?:^[ \t]*\1[`~]*[ \t]*$|\Z)")
_ITEM = r"\s*(?:[-*+]|\d+[.)])\s+|\s*・"
_FILE_TITLE = re.compile(
    r"(?i)\b(?:claude|agents)(?:\.local)?\.md\b|cursor ?rules|copilot instructions"
    r"|^(?:project |agent |ai )?(?:instructions|memory|rules|guidelines)$"
)
_BOILERPLATE = re.compile(r"This file provides guidance to ")

_RULE_HEADING = re.compile(
    r"(?i)\b(?:never|don['’]?ts?|do not|avoid|forbidden|prohibited|must|pitfalls?|gotchas?"
    r"|constraints?|anti-?patterns?|mistakes|lessons|learn(?:ed|ings))\b|禁止|してはいけ|厳守|制約"
    r"|注意(?:点|事項)|アンチパターン|やらないこと"
)
_NORM_HEADING = re.compile(
    r"(?i)\b(?:rules?|style|conventions?|guidelines?|standards?|principles?|policy|requirements?)\b"
    r"|ルール|規約|規則|原則|方針|ポリシー"
)
_DECISION_HEADING = re.compile(
    r"(?i)\b(?:decisions?|rationale|trade-?offs?|ADRs?)\b|^why\b|決定|選定|採用理由|なぜ|設計判断"
)
_CONFIG_HEADING = re.compile(
    r"(?i)\b(?:config(?:uration)?|environments?|env|ports?|urls?|tech stack|commands)$"
    r"|\benvironment variables\b|環境(?:変数|設定)?$|設定$|技術スタック|ポート番号|接続先|コマンド"
)
_STRICT = re.compile(
    r"(?i)\b(?:never|always|must|avoid|forbidden|only use|instead of)\b"
    r"|(?:^|[.:;,—*-] ?)(?:do not|don['’]t|no )"
    r"|禁止|必ず|必須|べき|避け|ないで|ないこと|ては(?:いけ|なら)|[わしかさせめれら]ない[。（]|ない$|こと。?$"
)
_GENTLE = re.compile(
    r"(?i)(?:^|: |\*\* )(?:use|prefer|keep|follow|write|run|make sure|ensure)\b|\bshould\b"
    r"|(?:する|使う|従う|書く|用いる|ください)。?$"
)


def title_of(section: Section, subject: str) -> str:
    """Its heading, after the one above it or else the file's `subject`, if there is one."""
    titles = [_plain(heading) for heading in section.headings]
    titles = [title for title in titles if title and not _FILE_TITLE.search(title)]
    if subject and not titles:
        return subject
    if len(titles) == 1 and subject and len(subject) <= 2 * _SHORT_TITLE:
        titles.insert(0, subject)
    if len(titles) > 1 and titles[-2].casefold() in titles[-1].casefold():
        return titles[-1]
    return ": ".join(titles[-2:])


def description_of(section: Section, title: str) -> str:
    """The title, with the opening words where it says too little or names several parts."""
    if _width(title) > _SHORT_TITLE and not section.part:
        return title
    openings = (line for line in _statements(section.text) if not _BOILERPLATE.match(line))
    return ": ".join(filter(None, [title, _gist(next(openings, ""))]))


def kind_of(section: Section) -> Kind:
    """Rules and settings open every conversation, so a doubtful section is knowledge."""
    heading = _plain(section.headings[-1]) if section.headings else ""
    statements = _statements(section.text)
    strict = sum(bool(_STRICT.search(line)) for line in statements)
    directive = sum(bool(_STRICT.search(line) or _GENTLE.search(line)) for line in statements)
    code = sum(len(fence[0]) for fence in _FENCED.finditer(section.text))
    is_mostly_code = code > 0.6 * len(section.text)
    if _DECISION_HEADING.search(heading):
        return "decision"
    if _RULE_HEADING.search(heading):
        return "dont"
    if _CONFIG_HEADING.search(heading) and strict * 2 <= len(statements):
        return "config"
    if strict and (strict * 3 >= len(statements) or directive * 2 >= len(statements)):
        return "dont"
    if is_mostly_code:
        return "snippet"
    is_norm = _NORM_HEADING.search(heading) or not heading
    return "dont" if is_norm and directive * 4 >= max(len(statements), 1) else "knowledge"


def _statements(text: str) -> list[str]:
    """The items and paragraphs of the prose, each on one line."""
    prose = re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", _FENCED.sub("", text))
    prose = re.sub(r"(?m)^(?:.+\n(?:=+|-+)$|[ \t]*(?:#{1,6} |\||</?\w+>$).*)", "", prose)
    pieces = re.split(rf"\n\s*\n|(?:^|\n)(?:{_ITEM})|(?<=[.。])\n", prose)
    return [" ".join(piece.split()) for piece in pieces if re.search(r"\w", piece)]


def _gist(statement: str) -> str:
    sentence = re.split(r"(?<!\be\.g)(?<!\bi\.e)[.!?](?:\s|$)|。", _plain(statement[:500]))[0]
    if _width(sentence) <= _LONGEST_GIST:
        return sentence
    while _width(sentence) > _LONGEST_GIST:
        sentence = sentence[:-1]
    return re.sub(r"[ ,;:]+[!-~]{0,20}$", "", sentence) + "…"


def _plain(text: str) -> str:
    """Without links, emphasis, emoji or numbering."""
    text = re.sub(r"!?\[([^\[\]]*)\]\([^()]*\)", r"\1", text[:500])
    text = re.sub(r"\*\*(?=[\w`])(.+?)\*\*", r"\1", text)
    text = re.sub(r"`|\\(?=\W)|[\u2600-\u27bf\ufe0f\U0001f000-\U0001faff]", "", text)
    text = re.sub(r"^[\s>]*(?:\d+[.)]|\d+(?:\.\d+)+\.?)\s+", "", text)
    return " ".join(text.split()).strip(">:： ")


def _width(text: str) -> int:
    """A Japanese character says about as much as two letters."""
    return sum(1 if character < "\u2e80" else 2 for character in text)
