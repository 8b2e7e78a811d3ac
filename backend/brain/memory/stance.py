"""What a rule is for and against, read just well enough to tell a rule from its opposite.

Hooks import this module, so it has no grammar. Calling two rules opposite hides one of them, so
they must name the very same thing, for the very same occasions.
"""

import re
import unicodedata
from typing import NamedTuple

Terms = frozenset[str]

_MAX_CHARACTERS = 300
_REASON = r"\b(?:because|since|so that)\b[^.;]*|[^、。]*(?:ので|だから|るから|いから)"
_CLAUSE_END = (
    r"[,;!?、。()—]|[.:](?: |$)| - |(?<!\bdo)(?<!must)(?<!should)(?= not\b)"
    r"|(?= (?:instead of|rather than|over|but|and never|and don'?t)\b)"
    r"|(?<=ではなく)|(?<=じゃなく)|(?<=代わりに)|(?<=ないで)(?!く)|(?<=ずに)|(?<=やめて)(?![くほ])"
)
_NEGATION = (
    r"\b(?:not|never|no|stop|avoid|dont|instead of|rather than|over|forbidden|banned)\b|n't|❌"
    r"|ない|なく|ません|禁止|やめ|ダメ|だめ|[うるすく]な$|ず|代わり|不要|避け"
)
_DOUBLE_NEGATION = r"(?:n'?t|not|never) (?:forget|fail)(?: to)?|忘れ(?:ずに?|ないで)"
_OCCASION = (
    r"\b(?:in|inside|for|on|under|when|whenever|if|unless|except|before|after|until|without)\b.*"
    r"|^.*?(?:では(?!なく)|には|の場合|とき|時は|前に|後に|以外)"
)
_ASIDE = r"\s*(?:it|it's|its|that's|they|they're)\b"
_EMPHASIS = (
    r"\b(?:from now on|going forward|in (?:the )?future|(?:in|for) this (?:project|repo\w*))\b"
    r"|この(?:プロジェクト|リポジトリ)では?|今後は?|これからは|今度から|必ず|絶対に?|常に|毎回"
    r"|\bon (?:my|this) (?:machine|computer|laptop|mac|pc)\b"
    r"|(?:私|僕|俺|自分|うち|こ)の ?(?:マシン|パソコン|mac|pc) ?では?"
)
CHANGE_OF_HABIT = (
    r"\bwe(?:'ve|'re| have| are)? (?:switch\w+|mov\w+|changed|went back|going back|back)"
    r"(?: back)? (?:to|on)\b|\bnew (?:policy|rule)\b|に(?:戻|変え|変更|切り替え|移行)"
)
_TERM = r"[a-z0-9_@-](?:[\w./@*+#'-]*[a-z0-9_*+#])?|[ァ-ー]{2,}|[一-鿿々]+"
_FILLER = """
a an the to of and or but we you i our your my me is are be do does don't dont doesn't not never no
stop avoid instead rather than over always ever must should shouldn't please here now again anymore
actually just only any all this that these those with use uses using used prefer add adding write
writing make sure let's ok okay yes forbidden banned in on for at it them
使 使用 利用 禁止 代 不要 避 書 追加 入 付 下 ダメ
"""
_FILLER_WORDS = frozenset(_FILLER.split())
# Said alone, each of these stems is git's command.
_OF_GIT = {
    "merg": "merg",
    "rebas": "rebas",
    "stash": "stash",
    "マージ": "merg",
    "リベース": "rebas",
}
# To choose one of these is to turn the others down.
_RIVALS = (("npm", "pnpm", "yarn", "bun"), ("tab", "spac"), ("タブ", "スペース"))


class Stance(NamedTuple):
    """`banned` and `wanted` have the terms of each clause; `occasion`, those of when and where."""

    banned: frozenset[Terms]
    wanted: frozenset[Terms]
    occasion: Terms

    @property
    def turned_down(self) -> frozenset[Terms]:
        """What it bans, and the rivals of what it wants."""
        groups = ({frozenset([name]) for name in names} for names in _RIVALS)
        rivals = (rival for group in groups if group & self.wanted for rival in group)
        return self.banned | (frozenset(rivals) - self.wanted)


def stance_of(rule: str, heading: str = "") -> Stance:
    """A `heading` such as "Never" reverses a rule that has no negation of its own."""
    text = _plain(rule[:_MAX_CHARACTERS])
    asides = f"{_REASON}|{_EMPHASIS}|{CHANGE_OF_HABIT}|{_DOUBLE_NEGATION}"
    text = re.sub(asides, " ", text, flags=re.ASCII)
    is_reversed = _is_negative(_plain(heading)) and not _is_negative(text)
    sides: dict[bool, set[Terms]] = {True: set(), False: set()}
    occasion: set[str] = set()
    for clause in re.split(_CLAUSE_END, text, flags=re.ASCII):
        if re.match(_ASIDE, clause):
            continue
        if found := re.search(_OCCASION, clause, re.ASCII):
            occasion |= terms_of(found[0])
            clause = clause.replace(found[0], " ")
        if terms := in_full(terms_of(clause)):
            sides[is_reversed or _is_negative(clause)].add(terms)
    return Stance(frozenset(sides[True]), frozenset(sides[False] - sides[True]), Terms(occasion))


def are_opposite(first: Stance, second: Stance) -> bool:
    clash = first.turned_down & second.wanted or second.turned_down & first.wanted
    return bool(clash) and first.occasion == second.occasion


def terms_of(text: str) -> Terms:
    words = re.findall(_TERM, _plain(text), re.ASCII)
    return Terms(_stem(word) for word in words if word not in _FILLER_WORDS)


def in_full(terms: Terms) -> Terms:
    """So that "we rebase" meets "use git rebase"."""
    command = _OF_GIT.get(" ".join(terms))
    return Terms(("git", command)) if command else terms


def _plain(text: str) -> str:
    text = re.sub(r"`|\*\*", "", unicodedata.normalize("NFKC", text).lower().replace("’", "'"))
    return re.sub("merge commits?|マージコミット", " git merge ", text)


def _is_negative(text: str) -> bool:
    return re.search(_NEGATION, text.strip(), re.ASCII) is not None


def _stem(word: str) -> str:
    """Enough for "pushing" and "pushes" to meet "push". The rivals above are spelled as stems."""
    if not (word.isascii() and word.isalpha()) or len(word) < 4:
        return word
    word = re.sub(r"(?<=[a-z]{3})(?:(?<=[sx])es|(?<=[sc]h)es|(?<!s)s|ing|ed)$", "", word)
    return re.sub(r"([^ls])\1$", r"\1", word).removesuffix("e")
