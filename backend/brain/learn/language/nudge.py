"""Phrases that often come with something lasting. They are features of the scorer, and frozen.

A hook runs this on every prompt. Phrases are looked up as plain text, because compiling
them into patterns would take longer than the rest of the hook.
"""

from brain.learn.language.own_words import own_words
from brain.learn.language.phrases import Phrases, plain
from brain.learn.language.sentences import is_japanese

# These count wherever they stand, even in a question.
_LASTING = Phrases(
    "from now on|from here on|going forward|moving forward|next time|ever again|never again"
    "|i told you|i've told you|i already said|like i said|as i said|how many times|you keep"
    "|keep in mind|remember to|remember that|remember this|please remember|memorize|note that"
    "|don't forget|as a rule|convention|conventions|our policy|cursor rule|a rule|guideline"
    "|guidelines|future reference|i already told"
    "|backward compatibility|backwards compatibility|backward compatible|back compat"
    "|backward compat|backwards compat|we usually|we generally|we typically|we normally"
    "|backwards compatible|we decided|we agreed|we no longer|you always|you are the|you are only"
    "|you're the|your job|your role|can you always|claude md|agents md|gemini md"
)
# These count in a statement.
_INSTRUCTS = Phrases(
    "we don't use|we don't need|we don't want|we don't do|we don't support|we never|we always"
    "|we only|we use|we prefer|i prefer|i'd prefer|i'd rather|i don't want|i don't like|i never"
    "|i always|i hate|you should|you shouldn't|you must|you need to|you have to|you forgot"
    "|you're not allowed|should always|should never|must always|must never|must not|must be"
    "|we should not|we shouldn't|should follow|supposed to|whenever you|every time you|when you"
    "|in this project|in this repo|in this codebase|everywhere|deprecate|deprecated|in general"
    "|before committing|before pushing|before you|make sure you|make sure to|instead of using"
    "|always use|never use|don't use|stop using|only use|no need to|best practice|by default"
    "|commit messages|our standard|not allowed|stick to|stick with"
    "|we should use|we should only|should only|should not be"
    "|shouldn't be|should be in|should go in|should live|belong in|belongs in|should use|must"
    "|no longer use|i want you to always|i like|is preferred|preferably|consistent"
    "|consistently|hardcode|hard code|hardcoded|fallback|fallbacks|naming|legacy|all new"
    "|before you commit|after each|after every|for every|each time|without asking|unless i"
    "|you can always|you don't need|you can use|we do it|our rule|policy|source of truth"
    "|conventional commits|we follow|when i ask|i generally|i usually"
    "|all the time|everytime|by yourself|on your own|for permission|is built with|project uses"
    "|repo uses|future sessions|until i|till i|if you ever|from this point"
    "|ask before|your answers|your responses|your replies|to a minimum|all future|any future"
    "|for each change|each commit|each pr|repo is using|project is using|i'm on windows"
    "|every time|if you add|if you install|so in the future|use uv|use pnpm|use bun"
    "|any new|you can never|only commit|only push|ask me before|every pr|every commit"
    "|not a fan of|we tend to"
)
_ORDERS = ("always ", "never ", "don't ", "stop ", "avoid ", "prefer ", "remember ", "no more ")
_NOT_ORDERS = ("never mind", "don't know", "don't see", "don't think", "don't worry", "stop the ")
_FILLERS = {"no", "and", "but", "also", "please", "pls", "just", "so", "ok", "yes", "yeah", "let's"}
_CONTRASTS = Phrases("instead|rather than|not|no")

_JAPANESE_LASTING = (
    "今後|これからは|これからも|以後|以降は|次から|次回から|毎回|二度と|覚えて|忘れないで|忘れずに|規約|規則"
    "|規格|ルール|方針|原則|慣習|命名|言ったよね|言ったでしょ|言ったじゃん|言ったはず|言いました|言ってる"
    "|記憶して|いちいち|何度も|何回も|前にも|勝手に|互換|claude.md|agents.md|gemini.md|統一"
)
_JAPANESE_INSTRUCTS = (
    "必ず|常に|絶対|いつも|基本的に|基本は|禁止|厳禁|ないで|ないこと|ること|うこと|くこと|するな|使うな"
    "|やめて|やめろ|避けて|べき|ダメ|だめ|いけない|いけません|使わない|使わず|なくていい|なくて良い"
    "|ではなく|じゃなくて|ときは|時は|際は|際に|前に|たびに|プロジェクトでは|リポジトリでは|うちでは"
    "|ないように|ないほうが|ない方が|ましょう|不要|いらない|必要はない|必要ない|なるべく|できるだけ"
    "|極力|必須|都度|従って|従う|合わせて|揃えて|運用|優先|るようにしてほしい|コミットは|テストは"
    "|コメントは|ブランチは|ハードコード|フォールバック|直接|場合は|ブランチ名|使えません"
    "|で実行して|の実行は|たらテスト|習慣"
    "|ことにし|日本語で|英語で|コミットメッセージ|ようにしてください|使うように|書くように|徹底|一切"
    "|こまめに|なしに|ときだけ|時だけ|置くように|せず|パッケージマネージャ|実行には"
)


def deserves_nudge(prompt: str) -> bool:
    """Whether `prompt` looks like a correction, or like something meant for good."""
    text = own_words(prompt).lower()
    if has_lasting_phrase(text):
        return True
    return (
        _instructs_in_japanese(text)
        if is_japanese(text)
        else any(map(_instructs, _statements(text)))
    )


def has_lasting_phrase(text: str) -> bool:
    """Whether it has one of the strongest phrases, such as "from now on"."""
    if is_japanese(text):
        return any(phrase in text.lower() for phrase in _JAPANESE_LASTING.split("|"))
    return _LASTING.occur_in(text)


def _instructs_in_japanese(text: str) -> bool:
    stated = "\n".join(_statements(text.replace("？", "? ").replace("。", "\n")))
    stated = stated.replace("非常に", "").replace("正常に", "")
    return any(phrase in stated for phrase in _JAPANESE_INSTRUCTS.split("|"))


def _instructs(statement: str) -> bool:
    if any(plain(statement).endswith(f" {limit} ") for limit in ("for now", "yet", "this time")):
        return False
    if _INSTRUCTS.occur_in(statement) or statement.startswith(("in the future", "remember")):
        return True
    for clause in statement.replace(" - ", ",").replace(":", ",").replace(" and ", ",").split(","):
        words = plain(clause).split()
        while words and words[0] in _FILLERS:
            del words[0]
        order = " ".join(words)
        if order.startswith(_ORDERS) and not order.startswith(_NOT_ORDERS):
            return True
        if order.startswith("use ") and _CONTRASTS.occur_in(statement):
            return True
    return False


def _statements(text: str) -> list[str]:
    """The sentences that are no questions. Of a question, what comes before its last comma."""
    lines = text.replace(". ", "\n").replace("! ", "\n").replace("? ", "?\n").splitlines()
    return [line.rpartition(",")[0] if line.rstrip().endswith("?") else line for line in lines]
