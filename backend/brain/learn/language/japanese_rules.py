"""Standing instructions in Japanese: an order in the verb ending, and a word for how long."""

import re

from brain.learn.language.reading import TOOLS, Reading, has

_SOFT = r"(?:ください|下さい|くれ|ほしい(?:です)?|欲しい(?:です)?|ちょうだい)?(?:ね|よ|な)?"
_END = r"(?=[\s、,。.!！]|$)"
_FORBIDS = (
    rf"(?:ないで{_SOFT}|ないこと|ないように(?:して|する)?{_SOFT}|(?:やめ|止め|避け|控え)て{_SOFT}|やめろ"
    rf"|(?:[るう]|[^でま]す|書く)な(?:よ)?|禁止(?:です|だ|で|ね)?|厳禁(?:です)?|NG(?:です)?"
    rf"|(?:ては|では|ちゃ|じゃ)(?:いけない|いけません|ダメ|だめ|駄目)(?:です|だよ)?){_END}"
)
_DIRECTS = (
    rf"(?:[てで]{_SOFT}|(?:[るうくす]|ない)こと|ように|ましょう|しよう|しろ|せよ|なさい|べき(?:です)?"
    r"|お願い(?:します)?|必須(?:です)?|統一(?:する|したい)?|徹底)[\s。.!！]*$"
)
_FOR_GOOD = (
    r"今後(?!の)|これから[はも、]|以後|以降は|次回?から|毎回|常に|いつも(?!の|通り|どおり)|必ず|絶対|二度と"
    r"|原則|基本的に|基本は|一切|勝手に|(?:この|うちの?)(?:プロジェクト|リポジトリ|レポ|チーム)では"
    r"|たびに|度に|(?:許可|確認|指示)(?:なく|なしに|なしで)|覚えて(?:おいて|といて)"
)
_FOR_NOW = (
    r"今回|今は|いまは|今だけ|今日|とりあえず|ひとまず|一旦|いったん|まだ|一時的|ここでは|かも|たぶん"
    r"|この(?:PR|タスク|ファイル|関数|ブランチ|セッション)"
)
# 「常に表示して」 says what the product does, not how to work.
_PRODUCT = r"表示|画面|ボタン|クリック|タップ|ユーザーが|再生|描画|スクロール|遷移|起動時|されるよう|できるよう|返す|返して"
_POINTS_BACK = (
    r"(?:それ|これ|あれ)(?:[はをもで、]|やめ|し)|そう(?:いう|して|する)|こう(?:いう|して)|[そこ]んな"
    r"|[そこ]のよう|同じ(?:ミス|こと|間違)|さっきの|上記"
)
_EMPTY = (
    r"気をつけ|気を付け|注意|ちゃんと|しっかり|お願い|よろしく|します|やら|やっ|こと|もう|[ぁ-ん\W]"
)
_QUESTION = r"[?？]|(?:ですか|ますか|のか|かな|っけ|でしょうか)[。\s]*$"
_REMINDER = (
    r"(?:って|と)(?:前に?も?|何[度回]も|さっきも?)?(?:言った|いった|言いました|言って(?:る|いる|ん)|伝えた)"
    r"(?:よね|でしょ|じゃん|はず|だろ|よ|の|のに)"
)
_AGAIN = r"何[度回]も言|前にも言|何[度回]言"
_ARTEFACT = (
    r"(?:コミット(?:メッセージ|ログ)?|PR(?:の?タイトル|の?説明|本文)?|プルリク|ブランチ名|コメント"
    r"|ドキュメント|テスト(?:コード|名)?|変数名|関数名|ファイル名|命名|回答|返答|返事|応答|会話|インデント)"
)
_STYLE = r"(?:日本語|英語|敬語|規約|規格|規則|ルール|ケース|形式|スペース|タブ|conventional)"
_WORK = (
    r"(?:コミット|commit|プッシュ|push|マージ|merge|PR|デプロイ|リリース|実装|変更|修正|作業|追加)"
)
_RULE_FILE = r"(?:claude|agents|gemini)\.md|ルール(?:に|として)|規約(?:に|として)|メモリに"
_NAME = r"(`[^`]+`|「[^」]+」|[a-z@.-][\w@.+/-]*(?: [\w@.+/-]+)*) ?"
_RATHER = r"(?:じゃなくて?|ではなくて?|でなく|の代わりに|のかわりに)"
_USE = r"(?:使|利用|実行|叩)"
_REASON = r"^(.{3,}?(?:ので|[いるただす]から|ため(?![にの])))[、,]?(?=.{4})"
# Each of these makes an order a standing one.
_STANDING = (
    _FOR_GOOD,
    r"(?:[るうくす]|ない)こと[。.!！]*$|(?:禁止|厳禁)(?:です|だ|ね)?(?:[。、.!！]|$)",
    rf"{_ARTEFACT}(?:は|も).*{_STYLE}|(?:日本語|英語)で(?:回答|返答|応答|答え|話し|返事)",
    rf"{_WORK}(?:する|の|を[^、]{{1,4}})?(?:前|とき|時|際)に?は",
    rf"\b{TOOLS} ?{_RATHER}|{_RATHER}、? ?{TOOLS}\b",
    rf"{_NAME}(?:は|を){_USE}(?:わ|し)ない",
    r"直接.{0,12}(?:push|プッシュ|コミット|commit|編集)|ハードコード.{0,3}(?:ない|やめ)",
    rf"(?:{_RULE_FILE}).*(?:ように|こと|ないで)|(?:ように|ことを?|って|と)、?.{{0,3}}(?:{_RULE_FILE})",
)
# Habits are stated, not ordered.
_CUSTOM = (
    r"(?:うち|(?:この|本)(?:プロジェクト|リポジトリ|チーム))で?は.+(?:使わない|使いません|使って(?:い)?ない)"
    r"|(?:後方|下位)互換性?(?:は|を|も)?.{0,6}(?:不要|いらない|要らない|なくて(?:いい|良い|よい)|しないで)"
    r"|(?:ルール|決まり|規約)(?:です|だ|になって(?:い)?(?:る|ます)|にします|とする)(?:よ|ね)?[。.!！]*$"
)


def rule_in(sentence: str) -> Reading | None:
    """The standing instruction that `sentence` gives, if it gives one."""
    because = has(_REASON, sentence)
    order = sentence[because.end() :] if because else sentence
    if has(_FOR_NOW, order) or has(_POINTS_BACK, order) or has(_PRODUCT, order):
        return None
    reminder = has(_REMINDER, order)
    order = order[: reminder.start()] if reminder else order
    if has(_QUESTION, order) or len(re.sub(f"{_FOR_GOOD}|{_AGAIN}|{_EMPTY}", "", order)) < 2:
        return None
    forbids, directs = has(_FORBIDS, order), has(_DIRECTS, order)
    lasts = reminder or any(has(pattern, order) for pattern in (_AGAIN, *_STANDING))
    if not (((forbids or directs) and lasts) or has(_CUSTOM, order)):
        return None
    split = forbids.end() if forbids else 0
    right = order[split:].strip("、, ") if has(_DIRECTS, order[split:]) else ""
    return Reading("dont", order[:split], because[1] if because else "", right, *_names(order))


def gives_reason(sentence: str) -> bool:
    return bool(has(r"^(?:理由は|なぜなら)|(?:から|ので|ため)(?:です|だ|ね)?[。.!！]*$", sentence))


def alternative_in(sentence: str) -> Reading | None:
    """What to do instead, when the sentence after a prohibition says so."""
    if has(r"^[代か]わりに|を使", sentence) and has(_DIRECTS, sentence):
        if not has(_FORBIDS, sentence):
            return Reading("dont", right=sentence, prefer=_names(sentence)[1])
    return None


def _names(order: str) -> tuple[str, str]:
    """What is named as wrong and as right. A ban that holds only sometimes names nothing."""
    ban = rf"(?:は|を)?(?:絶対に?|もう|二度と|一切)?(?:{_USE}?(?:わ|し|か)(?:ない|ず|ません)|使うな|(?:使用)?禁止|やめ)"
    avoid = has(rf"{_NAME}(?:{_RATHER}|{ban})", order)
    if has(
        r"勝手に|なしに|なしで|[可認示]なく|以外|場合|とき|時は|(?<!クト|トリ|うち)では(?!なく)|直接|mainに",
        order,
    ):
        avoid = None
    prefer = has(
        rf"{_NAME}(?:を(?:使[っういお]|(?:使用|利用)(?:して|する))|に(?:して|統一)|で(?:お願い|統一))",
        order,
    )
    return _name(avoid), _name(prefer)


def _name(found: re.Match[str] | None) -> str:
    return found[1].strip("`「」") if found else ""
