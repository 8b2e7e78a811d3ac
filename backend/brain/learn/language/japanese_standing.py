"""The signs that a Japanese order is meant for good, not for the task at hand."""

from brain.learn.language.japanese_names import RATHER
from brain.learn.language.reading import COMMAND, TOOLS, has

STOP = r"[\s。.!！]*$"
HENCEFORTH = (
    r"今後(?:は|も|、|とも|から(?!の))|今後(?!の|.*(?:やすい|ため|予定))|これから[はも、]|以後"
    r"|(?:^|[、れ])以降は|次回?から(?!の)|二度と|覚えて(?:おいて|といて)|何[度回]も?言|前にも言"
    r"|(?:この|うちの?|本)(?:プロジェクト|リポジトリ|レポ|チーム)では"
)
# A product does things "always" too, so these count only in an order about the work.
REGULARLY = (
    r"毎回|(?<![非正異通])常に|いつも(?!の|通り|どおり)|必ず|絶対(?!パス|値)|原則|基本的に|基本は"
    r"|一切|たびに|都度|極力"
)
UNASKED = r"勝手に(?!.*ないように)|(?:許可|確認|指示)(?:なく|なしに|なしで)"

_ARTEFACT = (
    r"(?:コミット(?:メッセージ|ログ)?|PR(?:の?タイトル|の?説明|本文)?|プルリク|ブランチ名?|コメント"
    r"|ドキュメント|テスト(?:コード|名)?|変数名|関数名|ファイル名|命名|回答|返答|返事|応答|会話"
    r"|インデント|issue)"
)
_STYLE = (
    r"(?:日本語|英語|敬語|規約|規格|規則|ルール|キャメル|スネーク|ケバブ|形式|スペース|タブ"
    r"|conventional|ごとに|単位|(?:書く|分ける|[付つ]ける|含める|入れる|する)ように|に従)"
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
_RULE_FILE = r"(?:(?:claude|agents|gemini)\.md ?[にへ]|(?:ルール|規約)(?:に|として)|メモリに)"
_ABOUT_THE_WORK = (
    rf"{_WORK}|{_ARTEFACT}|{_BAD_HABIT}|\b{TOOLS}\b|lint|フォーマット|ビルド|型|本番|調査|相談|報告"
    r"|ファイル|関数|コマンド|設計|計画|仕様書|レビュー|日本語|英語|changelog|readme|\.md"
)
_BANS = (
    r"(?:禁止|厳禁)(?![にしすさ])|[てで]はいけ(?:ない|ません)",
    rf"(?:{_BAD_HABIT}).*(?:ないで|ないよう|やめて|するな)",
    r"(?:main|master)(?:ブランチ)?(?:で作業|に.{0,2}(?:push|プッシュ|コミット))(?:しない|するな)",
    r"(?:指示|許可)(?:する|がある|を?出す)まで",
)
_ROUTINES = (
    rf"{_WORK}(?:する|の|を[^、]{{1,4}})?(?:(?:前|とき|時|際)に?は|(?:前|際)に.*ように)",
    rf"{_WORK}を[^、]{{1,4}}(?:場合は|前に).*(?:確認を?[取と]|確認して|相談|許可|聞いて)",
    r"(?:コミット|push)(?:する|の)?前に.*かけ",
    rf"{_WORK}(?:し|が終わっ|が完了し)たら.*ように",
    r"(?:[るう]|ない)(?:方針|運用)で|(?:癖|習慣)を?つけ",
)
_CONVENTIONS = (
    rf"{_ARTEFACT}(?:は|も).*{_STYLE}|(?:日本語|英語)で(?:回答|返答|応答|答え|話し|返事)",
    r"(?:全て|すべて|全部).*(?:日本語|英語)で(?:書|記)",
    r"(?:規約|規則|ルール|ガイドライン)(?:を守る|に(?:従う|沿う|合わせる))ように",
)
_TOOL_CHOICES = (
    rf"\b{COMMAND} ?{RATHER}、? ?[`a-z]|{RATHER}、? ?{TOOLS}\b",
    rf"(?:\b(?:{COMMAND}|any)|`) ?[はを]?"
    r"(?:使わ(?:ない|ず)|使うな|(?:使用|利用|実行)し(?:ない|ず))",
    rf"\b{COMMAND} ?を使うように",
    rf"(?:\b{TOOLS}(?:の実行)?|パッケージ管理)は ?{COMMAND} ?(?:で(?:実行|お願い)|を使)",
)
_FILED_AS_A_RULE = (
    rf"{_RULE_FILE}.*(?:ように|こと|ないで|[るういく](?:ルール|方針|旨))",
    rf"(?:ように|ことを?|って|と|旨を?)、?.{{0,3}}{_RULE_FILE}",
)
_STANDING = (*_BANS, *_ROUTINES, *_CONVENTIONS, *_TOOL_CHOICES, *_FILED_AS_A_RULE)
_WORDED_AS_A_RULE = rf"(?:[るうくす]|ない)こと{STOP}"
# Habits are stated, not ordered.
_CUSTOM = (
    r"(?:うち|(?:この|本)(?:プロジェクト|リポジトリ|チーム))で?は.+使(?:わない|いません|ってい?ない)"
    rf"|\b{TOOLS} ?{RATHER}、? ?{TOOLS}(?:ね|だよ|です){STOP}|(?:今後|これから)は.+は(?:私|自分)"
    r"|互換性?.{0,7}(?:不要|いらない|要らない|なくて(?:いい|良い|よい)|ないで)"
    rf"|(?:ルール|決まり|規約)(?:です|だ|になってい?(?:る|ます)|にします|とする)[よね]?{STOP}"
)


def is_standing(order: str) -> bool:
    if any(has(pattern, order) for pattern in (HENCEFORTH, UNASKED, *_STANDING)):
        return True
    return bool(has(f"{REGULARLY}|{_WORDED_AS_A_RULE}", order) and has(_ABOUT_THE_WORK, order))


def states_a_custom(sentence: str) -> bool:
    return bool(has(_CUSTOM, sentence))
