"""The words, English and Japanese, that show what a correction means. Each is a pattern."""


def words(listed: str, others: str = "") -> str:
    """One of the whole English words in `listed`, or one of `others` anywhere."""
    return rf"\b(?:{listed})(?![\w'])" + (f"|{others}" if others else "")


BORROWED = {
    **{"プッシュ": "push", "コミット": "commit", "マージ": "merge", "リベース": "rebase"},
    **{"デプロイ": "deploy", "ブランチ": "branch", "プルリク": "PR", "ドラフト": "draft"},
    **{"フォース": "force", "強制": "force ", "リセット": "reset", "スタッシュ": "stash"},
    **{"インストール": "install", "マイグレーション": "migration", "スナップショット": "snapshot"},
    **{"テスト": "test", "リント": "lint", "フォーマット": "format", "ビルド": "build"},
    **{"型チェック": "typecheck", "インポート": "import", "タグ": "tag", "スキップ": "skip"},
}
_BEFORE_A_VERB = "t not never to we you u ever always only just please pls and should must do"
CLAUSE_BREAK = (
    r"(?i)(?<=[,;]) |(?<=\.\.\.) |(?<=[、。])| [-–—]+ | ?(?:->|=>|→) | (?=(?:but|because|since) )"
    r"|(?<=じゃなくて)|(?<=ではなくて)|(?<=ではなく)(?!て)|(?<=じゃなく)(?!て)|(?<=から)(?=[^、。])"
    r"|(?<=ないで)(?![、。！!]|くだ|ね|よ|って|ほし)|(?<=ずに)|(?<=の代わりに)"
    + "|"
    + "".join(rf"(?<!\b{word})" for word in _BEFORE_A_VERB.split())
    + r"(?<!n't)(?<!dont)(?<!cant)(?<!wont) (?=(?:use|we|it'?s) )"
)

NEGATIVE_BEFORE = words(
    r"no|not|never(?! mind)|(?:do|does|did|ca|wo|should|must)n'?t(?! forget)|cannot|stop|quit"
    r"|avoid|instead of|rather than|ban|enough(?: with)?|hate|(?:away|moved?|migrated|switched)"
    r" (?:from|off)|dropped|ditched|got rid of|why (?:\w+ ){1,3}(?:you|u)|(?:you|u) keep"
    r"|(?:you|u) (?:seriously|really)|who (?:told|said|asked)|ugh|hands off|(?:keep|stay) out",
    r"なんで|なぜ|どうして|勝手に|何で",
)
NEGATIVE_AFTER = (
    r"ないで|ない(?:こと|よう|って|から|よ|ね|の|方|ほう|約束|決まり|ルール|運用|方針|[。！!、]|$)"
    r"|ません|禁止|厳禁|やめ|止め|ダメ|だめ|駄目|(?-i:NG)|じゃなく|ではなく|[うるすむ]な(?:[。！!よ、]|$)"
    r"|非推奨|廃止|不可|いらな|要らな|不要|ずに|の代わりに|ありえ|違反|勘弁|避け|なしで"
)
NEGATIVE = f"{NEGATIVE_BEFORE}|{NEGATIVE_AFTER}|" + words(r"nope|wrong|isn'?t|aren'?t", "違う")
EXCEPT = words("without|w/o|unless|until|except|other than|anything but")
POSITIVE_BEFORE = words(
    r"use|uses|always|only|prefer|through|thru|via|stick (?:to|with)|switch(?:ed)? to|pass"
    r"|we(?:'?re| are| do| run)|(?:should|must|has to|have to|needs? to) be|^it'?s|^just",
    "必ず|常に",
)
POSITIVE_AFTER = (
    r"^\W* (?:only|instead(?! of)|please|pls|plz|not)\b"
    r"|^ ?(?:を?使[っうい]|にして|で(?:[。！!ねお書や実]|$)|経由|に統一|を?[付つ]け|を?通し|一択)"
)
# What is said of a thing that should not be used.
FAULT = words(
    r"dead|gone|deprecated|banned|forbidden|prohibited|off[- ]limits|not (?:allowed|ok|okay)"
    r"|archived|obsolete|legacy|ancient|unmaintained|unsafe|insecure|dangerous|useless|evil|bad"
    r"|breaks|broke|hangs|deadlocks|blocks|leaks|nukes|wipes|wiped|kills|destroys|corrupts|hides"
    r"|clobbers|ruins|messes|flaky|cheating|a no|no[- ]go|is out|(?:doesn'?t|won'?t) work|alone"
    r"|(?:isn'?t|not) (?:installed|a fix|fixing|how)|injection|noise",
    "壊れ|消え|固ま|危険|危な|古い|事故",
)
ANNOYED = words(r"ugh+|wtf|ffs|omg|seriously|again|how many times", r"\?[?!]|!!|おい|また")

FOR_GOOD = words(
    r"never(?! mind)|always(?! fail)|ever|every(?:where|thing| time)?|anywhere|from now on"
    r"|going forward|in (?:the )?future|for good|no more|policy|conventions?|rule"
    r"|told you|how many times|(?:this|the|our) (?:repo|repository|project|codebase)",
    "今後|これから|以後|常に|必ず|毎回|絶対|二度と|禁止|厳禁|ルール|規約|方針|決まり|決めて"
    "|何度も|何回|前も|前にも|この(?:リポジトリ|プロジェクト|リポ)|統一|原則|ないこと",
)
CUSTOM = words(
    r"we(?:'?re|'?ve)?(?! (?:need|can|could|should|want|just|were|had|will)\b)|our|team"
    r"|(?:stop|quit) (?:\w+ing)|(?:you|u) keep|(?:that|this|it) again|banned|forbidden|deprecated"
    r"|off[- ]limits|not allowed|(?:only|pls|please)(?=\W*$)|(?:have|has) to|must|belongs?|all"
    r"|(?:is|are) (?:dead|gone|archived|frozen)|(?:imports|tests|commits|prs|branches) \w+",
    "うち|チーム|非推奨|廃止|使ってない|使わない|やめて|[うるす]な(?:[。！!よ]|$)|運用|ように",
)
# These limit even a "never" to the task at hand.
ONLY_NOW = words(
    r"yet|for now|right now|rn|today|tonight|this time|this once|for the moment|at the moment"
    r"|(?:in|for|on) this (?:one|pr|case|commit|task|change|run|experiment|test|function|spot"
    r"|branch|ticket|step|script|demo|part)|never mind|nvm|temporarily|for this(?=\W*$|,)",
    "今回|今は|今だけ|今日|一旦|いったん|とりあえず|ひとまず|まだ|だけは|後回し|あとで|後で",
)
MOMENT = words(
    r"i meant|other one|wrong (?:file|one|folder|test|place)|wait|hold (?:on|off)|while|later"
    r"|(?:un)?till? i|no need|(?:don'?t|not|isn'?t|aren'?t) (?:need|needed|bother)|try|let me|i'?ll"
    r"|(?<!told you this )(?<!told you )already|i (?:only|just) (?:asked|wanted)|wanna see"
    r"|want to see|(?:this|that) (?:line|function|loop|method|query)",
    "のほう|の方|ちょっと待|待って|もう一[回度]|てみて|この(?:行|関数|箇所|場合|部分)",
)
HERE = words("here", "ここ[はでだ]")
POINTING = words(
    r"(?:that|this|those|these|it|them)(?! (?:repo|project|codebase))|that'?s",
    "それ|その|これ|こういう|そういう|こんな|そんな|そこ|二度と|勝手に",
)
ASK_FIRST = (
    words(
        r"ask(?: me)? (?:first|before)|(?:check|confirm) with me|without (?:asking|checking|my)"
        r"|(?:unless|until|when) i (?:ask|say|tell)|my (?:ok|okay|approval|permission|go-ahead"
        r"|call|job|sign-?off)|ask me|get approval|(?:run|clear) it (?:by|past|with) me"
    )
    + "|(?:先に|前に|必ず|事前に)(?:私に|必ず|一言)?(?:聞いて|確認|相談)|許可|承認|勝手に|確認なし"
)
QUESTION = (
    r"^(?:\w+,? )?(?:why|what|how|when|where|which|is|are|does|did|can|could|should|would)\b"
    r"(?: .*[?？]$|(?<=why) )|(?:ですか|ますか|かな|だっけ)[？?。]?$"
)
REPROACH = (
    r"\bwhy (?:\w+'?t? ){1,4}(?:you|u|there)\b|how many times|\b(?:are|did) (?:you|u) (?:seriously"
    r"|really|just)|what did i|did i not|where'?s|where is|(?:can|could|would) (?:you|u) (?:please"
    r" |pls )?(?:stop|not|always|never|quit|use)|ませんか|もらえますか"
)
REASON = (
    r"^(?:because|since|otherwise|it'?s? |they(?:'?re)? |that(?:'?s)? \w+s )|"
    + words("generated|owns|owned|takes", "から[、。]?$|ので[、。]?$|管轄")
)
