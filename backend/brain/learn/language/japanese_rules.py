"""Standing instructions in Japanese: an order in the verb ending, and a word for how long."""

import re

from brain.learn.language.reading import TOOLS, Reading, has

_SOFT = r"(?:ください|下さい|くれ|(?:ほしい|欲しい)(?:です)?|ちょうだい|お願いします)?[ねよな]?"
_STOP = r"[\s。.!！]*$"
_FORBIDS = (
    rf"(?:ないで{_SOFT}|ないこと|ないように(?:して|する)?{_SOFT}|(?:やめ|止め|避け|控え)て{_SOFT}"
    r"|やめろ|(?:[るう]|[^でま]す|書く)なよ?|(?:禁止|厳禁|NG)(?:です|だ|で|ね)?"
    r"|(?:ては|では|ちゃ|じゃ)(?:いけない|いけません|ダメ|だめ|駄目)(?:です|だよ)?)"
    r"(?=[\s、,。.!！]|$)"
)
_DIRECTS = (
    rf"(?:[てで]{_SOFT}|(?:[るうくす]|ない)こと|ように|ましょう|しよう|しろ|せよ"
    rf"|なさい|べき(?:です)?|お願い(?:します)?|必須(?:です)?|統一(?:する|したい)?|徹底){_STOP}"
)
# The dictionary form is an order too, but only for verbs of deliberate work.
_RESOLVES = (
    r"(?:使う|使います|書く|従う|切る|通す|(?:実装|実行|確認|作成|更新|記載|使用|利用)(?:する|します))"
    + _STOP
)
_POLITE_REQUEST = r"(?<=[てで])(?:もらえ|くれ|いただけ)(?:ますか|ませんか|る|ない)[?？。]*$"
_FOR_GOOD = (
    r"今後(?:は|も|、|とも|から)|今後(?!の|.*(?:やすい|ため|予定))|これから[はも、]|以後|以降は"
    r"|次回?から|毎回|(?<![非正異通])常に|いつも(?!の|通り|どおり)|必ず|絶対(?!パス|値)|二度と|原則"
    r"|基本的に|基本は|一切|勝手に|(?:この|うちの?)(?:プロジェクト|リポジトリ|レポ|チーム)では"
    r"|たびに|都度|(?:許可|確認|指示)(?:なく|なしに|なしで)|覚えて(?:おいて|といて)"
)
_FOR_NOW = (
    r"今回|今は|いまは|今だけ|今日|とりあえず|ひとまず|一旦|いったん|まだ|一時的|ここでは|かも"
    r"|たぶん|この(?:PR|タスク|ファイル|関数|ブランチ|セッション)"
)
# 「常に表示して」 says what the product does, not how to work.
_PRODUCT = (
    r"表示|画面|ボタン|クリック|タップ|ユーザーが|再生|描画|スクロール|遷移|起動時"
    r"|されるよう|できるよう|になるよう|返す|返して"
)
# In 「毎回落ちるのを直して」 it is the fault that recurs, not the order.
_TROUBLESHOOTS = (
    r"(?:のを|ので|(?<!て)から|けど|ですが).*(?:直して|修正して|調べて|調査して)"
    r"|(?:ことを|か)教えて|予定|か確認して|になってて"
)
_POINTS_BACK = (
    r"(?:それ|あれ|これ(?!から))(?:[はをもで、]|やめ|し)|[そこ]う(?:いう|して|する)|[そこ]んな"
    r"|[そこ]のよう|同じ(?:ミス|こと|間違)|さっきの|上記"
)
_EMPTY = r"気をつけ|気を付け|注意|お願い|言わせ|[ぁ-ん]|[、。！!\s]"
_QUESTION = r"[?？]|(?:ですか|ますか|のか|かな|っけ|でしょうか|いうこと)[。\s]*$"
_REMINDER = (
    r"(?:って|と)(?:前に?も?|何[度回]も|さっきも?)?"
    r"(?:言った|いった|言いました|言って(?:る|いる|ん)|伝えた)(?:よ|でしょ|じゃん|はず|だろ|の)"
)
_AGAIN = r"何[度回]も?言|前にも言"
_ARTEFACT = (
    r"(?:コミット(?:メッセージ|ログ)?|PR(?:の?タイトル|の?説明|本文)?|プルリク|ブランチ名?|コメント"
    r"|ドキュメント|テスト(?:コード|名)?|変数名|関数名|ファイル名|命名|回答|返答|返事|応答|会話"
    r"|インデント|issue)"
)
_STYLE = (
    r"(?:日本語|英語|敬語|規約|規格|規則|ルール|キャメル|スネーク|ケバブ|形式|スペース|タブ"
    r"|conventional|ごとに|単位|ように|に従)"
)
_WORK = (
    r"(?:コミット|commit|プッシュ|push|マージ|merge|PR|デプロイ|リリース|実装|変更|修正|作業"
    r"|依存|パッケージ|ライブラリ|テスト|コード|ブランチ)"
)
_BAD_HABIT = (
    r"直接.{0,12}(?:push|プッシュ|コミット|commit|編集)|ハードコー|フォールバック|握り[つ潰]|モック"
    r"|(?:不要|余計|無駄)なコメント|絵文字|推測で|憶測で|co-authored|eslint-disable|ts-ignore|no-verify"
    r"|テストを.{0,4}(?:書き換|消|スキップ)"
)
_RULE_FILE = r"(?:(?:claude|agents|gemini)\.md ?に|(?:ルール|規約)(?:に|として)|メモリに)"
_NAME = r"(`[^`]+`|「[^」]+」|[a-z@.-][\w@.+/-]*(?: [\w@.+/-]+)*) ?"
_RATHER = r"(?:じゃなくて?|ではなくて?|でなく|の代わりに|のかわりに)"
_REASON = r"^(.{3,}?(?:ので|[いるただす]から|ため(?![にの])))[、,]?(?=.{4})"
# Each of these makes an order a standing one.
_STANDING = (
    _FOR_GOOD,
    _AGAIN,
    rf"(?:[るうくす]|ない)こと{_STOP}|禁止|厳禁|[てで]はいけ(?:ない|ません)",
    rf"{_ARTEFACT}(?:は|も).*{_STYLE}|(?:日本語|英語)で(?:回答|返答|応答|答え|話し|返事)",
    rf"{_WORK}(?:する|の|を[^、]{{1,4}})?(?:(?:前|とき|時|際)に?は|(?:前|際)に.*ように)",
    rf"{_WORK}を[^、]{{1,4}}場合は.*(?:確認|相談|許可)|(?:コミット|push)(?:する|の)?前に.*かけ",
    r"(?:main|master)(?:ブランチ)?(?:で作業|に.{0,2}(?:push|プッシュ|コミット))(?:しない|するな)",
    rf"\b{TOOLS} ?{_RATHER}、? ?[`a-z]|{_RATHER}、? ?{TOOLS}\b",
    rf"(?:\b(?:{TOOLS}|any)|`) ?[はを](?:使わ|(?:使用|利用|実行)し)(?:ない|ず)",
    rf"\b{TOOLS} ?[はを]?使(?:うな|わないで)|\b{TOOLS}は{TOOLS}\b.*で実行",
    rf"{_WORK}(?:し|が終わっ|が完了し)たら.*ように|(?:全て|すべて|全部).*(?:日本語|英語)で(?:書|記)",
    r"(?:指示|許可)(?:する|がある|を?出す)まで|(?:[るう]|ない)(?:方針|運用)で|(?:癖|習慣)を?つけ",
    rf"(?:{_BAD_HABIT}).*(?:ないで|ないよう|やめて|するな)",
    rf"{_RULE_FILE}.*(?:ように|こと|ないで)|(?:ように|ことを?|って|と)、?.{{0,3}}{_RULE_FILE}",
)
# Habits are stated, not ordered.
_CUSTOM = (
    r"(?:うち|(?:この|本)(?:プロジェクト|リポジトリ|チーム))で?は.+使(?:わない|いません|ってい?ない)"
    rf"|\b{TOOLS} ?{_RATHER}、? ?{TOOLS}(?:ね|だよ|です){_STOP}|(?:今後|これから)は.+は(?:私|自分)"
    r"|互換性?.{0,7}(?:不要|いらない|要らない|なくて(?:いい|良い|よい)|ないで)"
    rf"|(?:ルール|決まり|規約)(?:です|だ|になってい?(?:る|ます)|にします|とする)[よね]?{_STOP}"
)
_BANNED = (
    r"[はを]?(?:絶対に?|もう|二度と|一切)?"
    r"(?:(?:使わ|叩か|(?:使用|利用|実行)?し)(?:ない|ず)|使うな|するな|(?:使用)?禁止|やめ)"
)
_CHOSEN = r"(?:を(?:使[っういお]|(?:使用|利用)(?:して|する))|に(?:して|統一)|で(?:お願い|統一))"
_SOMETIMES = (
    r"勝手に|なし[にで]|[可認示]なく|以外|場合|とき|[時際]は|直接|[a-z] ?[にへ](?!して|統一)"
    r"|(?<!クト|トリ|うち|ーム)では(?!なく)|には|前に|まで"
)


def rule_in(sentence: str) -> Reading | None:
    """The standing instruction that `sentence` gives, if it gives one."""
    because = has(_REASON, sentence)
    order = re.sub(_POLITE_REQUEST, "", sentence[because.end() :] if because else sentence)
    if any(has(pattern, order) for pattern in (_FOR_NOW, _POINTS_BACK, _PRODUCT)):
        return None
    if has(_TROUBLESHOOTS, sentence):
        return None
    reminder = has(_REMINDER, order)
    order = order[: reminder.start()] if reminder else order
    if has(_QUESTION, order) or len(re.sub(f"{_FOR_GOOD}|{_AGAIN}|{_EMPTY}", "", order)) < 2:
        return None
    forbids = has(_FORBIDS, order)
    lasts = reminder or any(has(pattern, order) for pattern in _STANDING)
    ordered = forbids or has(f"{_DIRECTS}|{_RESOLVES}", order)
    if not ((ordered and lasts) or has(_CUSTOM, order)):
        return None
    split = forbids.end() if forbids else 0
    right = order[split:].strip("、, ") if has(_DIRECTS, order[split:]) else ""
    return Reading("dont", order[:split], because[1] if because else "", right, *_names(order))


def gives_reason(sentence: str) -> bool:
    return bool(has(rf"^(?:理由は|なぜなら)|(?:から|ので|ため)(?:です|だ|ね)?{_STOP}", sentence))


def alternative_in(sentence: str) -> Reading | None:
    """What to do instead, when the sentence after a prohibition says so."""
    if has(rf"(?:^[代か]わりに|を使).*{_DIRECTS}", sentence) and not has(_FORBIDS, sentence):
        return Reading("dont", right=sentence, prefer=_names(sentence)[1])
    return None


def _names(order: str) -> tuple[str, str]:
    """What is named as wrong and as right. A ban that holds only sometimes names nothing."""
    avoid = None if has(_SOMETIMES, order) else has(rf"{_NAME}(?:{_RATHER}|{_BANNED})", order)
    return _name(avoid), _name(has(_NAME + _CHOSEN, order))


def _name(found: re.Match[str] | None) -> str:
    return found[1].strip("`「」") if found else ""
