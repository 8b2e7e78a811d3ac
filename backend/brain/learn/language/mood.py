"""How the user feels about the agent's work, as far as the wording tells."""

from brain.learn.language.own_words import own_words
from brain.learn.language.reading import has
from brain.learn.language.sentences import without_quotations

# The first that matches names the mood. Each has an English and a Japanese pattern.
_MOODS = {
    "giving up": (
        r"\b(?:i give up|i'?m giving up|forget (?:about )?it(?! \w)"
        r"|i'?ll (?:just )?(?:do|fix) it myself"
        r"|at a loss|i'?m done with (?:this|you)|(?:this is|it'?s) (?:hopeless|pointless)"
        r"|waste of (?:my )?time|screw (?:it|this))\b",
        r"もういい(?!感じ|かな|ですか)|もう(?:結構|無理|やだ|嫌)|(?:諦|あきら)め(?:た|ます|よう|る(?!よう|と))"
        r"|自分で(?:やる|やります|直す)"
        r"|どうでもいい|お手上げ|時間の無駄|話にならな",
    ),
    "anger": (
        r"\b(?:wtf|ffs|fuck\w*|damn\w*|dammit|bullshit|stupid(?! question)|idiot\w*"
        r"|what the hell|a+r+g+h+"
        r"|how many times (?:do|have|must) i|i (?:already |just )?told you|i didn'?t ask"
        r"|are you (?:kidding|serious|even)|why (?:do|did) you (?:keep \w+ing|ignore|delete|break)"
        r"|(?<!can )(?<!could )(?<!if )(?<!sure )you keep (?!going|working|\w*thing)\w+ing"
        r"|stop (?:doing|ignoring)|ridiculous|unacceptable|(?:so|really) annoying"
        r"|you(?:'re| are) not listening|for the last time|for (?:god|christ)'?s sake"
        r"|(?:who|nobody|no one) (?:told|asked) you|i (?:never|didn'?t) (?:told|tell|asked) you"
        r"|why (?:on earth|the (?:hell|heck)|would you do|can'?t you just)"
        r"|what are you (?:even )?doing(?! \w)"
        r"|no,? no,? no|shit\w*|gr{2,}|are you (?:dumb|blind|sure you read))\b"
        r"|\b(?:come on|c'?mon|seriously)[!?]|[😡🤬😠😤]",
        r"ふざけ|いい加減に|いいかげんに|何[度回]も?言|っつって|って言ってん|言った(?:よね|でしょ|じゃん|だろ)"
        r"|違うって|ちがうって|勝手に.{0,12}(?:するな|しないで|すな|ないで)|(?:なんで|なぜ)勝手に|イライラ"
        r"|ムカつ|むかつ|(?<![ァ-ー])(?:クソ|アホ)|馬鹿|だろうが|頼んでない|(?:やって|して)んの|(?:^|\s)は[?？]|しろよ"
        r"|だから.{1,30}って(?:ば|[。！!]|$)|(?:^|\s)おい[、！!\s]|(?:なんで|なぜ).{0,20}(?:消し|変え|無視し)た"
        r"|話聞いて|言ってない|じゃね[えー]|んだよ[！!]|(?<![ぁ-ん])くそ[っ、！!]|やめろ",
    ),
    "sadness": (
        r"\b(?:i'?m|i am|i feel|makes me|so) (?:\w+ )?(?:sad|upset|exhausted|depressed|tired of)\b"
        r"|\bheartbr\w+|\bi (?:just )?lost (?:all|hours|my work)|[😢😞😔]",
        r"悲し|かなしい|つらい|辛い|しんどい|泣きそう|泣きたい|疲れた|ショック|萎え",
    ),
    "disappointment": (
        r"\b(?:disappoint\w+|frustrat\w+|not what i (?:asked|wanted|meant|said)|ugh+|sigh"
        r"|you (?:did not|didn'?t|still haven'?t) (?:follow|do|listen|fix|read)"
        r"|you (?:broke|ignored|messed|ruined)|(?:that|this|it)(?:'s| is| was| looks) (?:\w+ )?"
        r"(?:terrible|awful|horrible|useless|worse|no good|a mess)|made it worse"
        r"|still (?:broken|wrong|not (?:working|fixed)|(?:doesn'?t|does not) work)"
        r"|nothing (?:has )?changed|(?:broken?|wrong|failed) (?:yet )?again"
        r"|going (?:around )?in circles"
        r"|(?:completely|totally|all) wrong|you(?:'ve| have) (?:broken|not fixed)"
        r"|(?:is|that's|it's) (?:\w+ )?(?:annoying|garbage|rubbish)|sucks)\b|[🤦😩😫🙄]",
        r"がっかり|ガッカリ|残念(?!ながら)|期待(?:外れ|はずれ)|ひどい|酷い"
        r"|(?:直|なお|治)って(?:い)?(?:ない|ません)"
        r"|そうじゃな[いく]|全然(?:違|ちが|ダメ|だめ)|また(?:同じ|壊|間違)|ダメじゃん|だめじゃん|悪化"
        r"|(?:何も|なにも|全然|全く)変わって|(?:てない|違う|おかしい|壊れてる)じゃん|意味(?:が?わから|不明)"
        r"|^(?:いや、?)?(?:違う|ちがう)(?:よ|んだ|[、。！!\s])|使い物にな|めちゃくちゃにな|はぁ",
    ),
}
_PRAISE = (
    r"\b(?:thanks?|thx|ok|okay|good|great|nice|perfect|awesome|excellent|brilliant|lgtm|cool"
    r"|love it|well done|(?:that|it) work(?:s|ed)|works now)\b|[👍🎉🙌]"
    r"|ありがと|助か[っり]|いいね|良いね|いい感じ|良い感じ|完璧|素晴らし|すばらし|さすが|最高"
    r"|よさそう|良さそう|動いた|動きました|できた|直った|オッケー|ばっちり|バッチリ"
)
_NOT_PRAISE = (
    r"(?:\b(?:not|no|never|be)|n't) (?:\w+ ){0,2}(?:ok|okay|good|great|nice|perfect|cool)\b"
    r"|\bno thanks|\b(?:is|was) (?:it|that|this) (?:ok|okay|good)\b"
    r"|(?:でき|動い|直っ)た(?:ら|[?？])"
    r"|(?:完璧|OK)(?:じゃ|では)な|いい感じに"
)


def frustration_in(message: str) -> str:
    """One of "anger", "sadness", "disappointment" and "giving up", or "" for none."""
    text = _meant(message)
    for mood, patterns in _MOODS.items():
        if any(has(pattern, text) for pattern in patterns):
            return mood
    return ""


def is_positive(message: str) -> bool:
    """Whether the message thanks, praises or agrees."""
    text = _meant(message)
    return bool(has(_PRAISE, text)) and not has(_NOT_PRAISE, text) and not frustration_in(message)


def _meant(message: str) -> str:
    outside_code = own_words(message).replace("’", "'").split("`")[::2]
    return without_quotations(" ".join(outside_code))
