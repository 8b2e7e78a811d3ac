"""The tools and commands that a Japanese rule names as wrong and as right."""

import re

from brain.learn.language.reading import has

_NAME = r"(`[^`]+`|「[^」]+」|[a-z@.-][\w@.+/-]*(?: [\w@.+/:=-]+)*) ?"
RATHER = r"(?:じゃなくて?|ではなくて?|でなく|の代わりに|のかわりに)"
_AND = r"(?:や|とか?|または|・) ?"
_BANNED = (
    r"[はを]?(?:絶対に?|もう|二度と|一切)?"
    r"(?:(?:使わ|叩か|(?:使用|利用|実行)?し)(?:ない|ず)|使うな|するな|(?:使用)?禁止|厳禁|NG|やめ)"
)
_CHOSEN = (
    r"(?:を(?:使[っういお]|(?:使用|利用|実行)(?:して|する(?!こと[がの](?:ない|無い))))|に(?:して|統一)"
    r"|で(?:お願い|統一|実行して))"
)
_SOMETIMES = (
    r"勝手に|なし[にで]|[可認示]なく|以外|場合|とき|[時際]は|直接|[a-z] ?[にへ](?!して|統一)"
    r"|(?<!クト|トリ|うち|ーム)では(?!なく)|には|前に|まで"
)


def names_in(order: str) -> tuple[str, str]:
    """What is named as wrong and as right. A ban that holds only sometimes names nothing."""
    avoid = None if has(_SOMETIMES, order) else has(rf"{_NAME}(?:{RATHER}|{_BANNED})", order)
    return _name(avoid), _name(has(_NAME + _CHOSEN, order))


def listed_with(name: str, sentence: str) -> list[str]:
    """The others in a list that `name` closes: 「npmやyarn」."""
    found = has(rf"((?:{_NAME}{_AND})+)[`「]?{re.escape(name)}(?![\w-])", sentence)
    others = re.split(_AND, found[1])[:-1] if found else []
    return [other.strip("`「」 ") for other in others]


def _name(found: re.Match[str] | None) -> str:
    return found[1].strip("`「」") if found else ""
