"""Settings, decisions, commands and how-tos that are stated in Japanese."""

from brain.learn.language.reading import TOOLS, Reading, has

_UNSURE = (
    r"[?？]|かな|かも|っけ|ですか|ますか|たぶん|多分|はず|と思|みたい|らしい|けど|のに|なら|今回|今日"
    r"|とりあえず|一旦|いったん|エラー|失敗|^(?:じゃあ|では)?、?(?:それ|これ|そっち|こっち)[はでにを]"
)
_SETTING = (
    r"(?:ポート(?:番号)?|port|URL|エンドポイント|ホスト名?|ドメイン|リージョン|バケット名?|データベース名?"
    r"|DB名?|バージョン|タイムアウト|ブランチ|ディレクトリ|パス|サーバー?|ステージング|本番|環境|API"
    r"|設定ファイル|接続先|デプロイ先)"
)
_VALUE = r"(?:ポート ?)?(?:`[^`]+`|[a-z0-9/.~][!-~]*)(?:番|秒|分)?(?:ポート)?"
_STATED = (
    r"(?:です|だよ|だ|ね|に(?:なりました|なった|変わりました|変わった|変更(?:しました|した|になりました))"
    r"|で(?:動いて(?:い)?(?:る|ます)|動きます|動く|起動します)|にあ(?:る|ります)"
    r"|を使って(?:い)?(?:る|ます))?(?:よ|ね)?[。.!！\s]*$"
)
_NO_VALUE = r"は ?(?:OK|NG|[45]0\d|null|undefined)\b"
_STACK = (
    rf"(?:プロジェクト|リポジトリ|うち)で?は.*\b{TOOLS}\b"
    r".*使(?:ってい?(?:る|ます)|います|う)[よね。\s]*$"
    rf"|(?:パッケージ(?:マネージャー?|管理)|テストランナー|リンター|フォーマッター?)"
    rf"は ?{TOOLS} ?{_STATED}"
)
_DECISION = (
    r".{4}(?:ことに(?:した|しました|します|決めた|決めました|なった|なりました)|に(?:決めた|決めました|決定)"
    r"|を採用(?:する|します|した|しました)|方針(?:です|で|にします|とする|でいく|でいきます))"
    r"(?:です|しました)?[よね。.!！\s]*$"
    r"|.{2}は ?[a-z][\w.+ -]+"
    r"で(?:いく|行く|いこう|行こう|いきます|行きます|いきましょう)[よね。.!！\s]*$"
)
_KEEP = (
    r"(?:コマンド|スニペット|クエリ|スクリプト)[をは]?(?:覚えて|メモして|記録して)"
    r"|コマンドは ?`[^`]+`(?:です|だよ|$)"
)
_HOW_TO = (
    r".{3}(?:[るう]には|の手順は|の方法は).*(?:`|実行|必要)"
    r".*(?:する|します|ある|あります|必要|です|`)[よね。\s]*$"
    r"|.{6}(?:ことを|と|って)覚えて(?:おいて|といて)|^覚えて(?:おいて|といて)[:：、].{6}"
)


def fact_in(sentence: str) -> Reading | None:
    """The fact that `sentence` states for good, if it states one."""
    if has(_UNSURE, sentence):
        return None
    if has(_KEEP, sentence):
        return Reading("snippet")
    setting = (
        rf"{_SETTING} ?[はが]、? ?(?:[!-~]+ ?(?:から|ではなく|じゃなくて) ?)?{_VALUE} ?{_STATED}"
    )
    if has(f"{setting}|{_STACK}", sentence) and not has(_NO_VALUE, sentence):
        return Reading("config")
    if has(_DECISION, sentence):
        return Reading("decision")
    if has(_HOW_TO, sentence):
        return Reading("knowledge")
    return None
