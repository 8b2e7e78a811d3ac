"""Words that people say to a coding agent whatever the subject.

A store of five notes cannot tell that "fix" says less than "idempotent", and a store of
thousands takes "thanks" for a rare and telling word. These lists supply what counting cannot.
"""

COMMONPLACE = 0.4

# The manner of a request rather than its subject.
_CHATTER = """
able actually again ago ahead almost already alright always anymore anything anyway anywhere
apparently awesome basically believe better bit btw cannot cant certainly continue cool currently
definitely didnt doesnt done dont either else enough etc even ever everything exactly feel fine
gonna good got great guess happen hello help hey hi hmm honestly hope however idea im instead isnt
kind kinda know later let like likely look lot may maybe mean mind much must need never nice nope
nothing now oh ok okay perfect perhaps please pls pretty probably proceed quite rather really right
said say see seem should somehow someone something somewhere soon sorry sound still stuff suggest
suppose sure tell thank thing think though thought thx today tomorrow totally try understand want
well went whatever whether wonder wont wrong yeah yep yes yesterday yet
一旦 一度 今回 全部 本当 大丈 丈夫 了解 自分 場合 必要 普通 多分 最初 以下 以上 方法
何故 今日
"""

# Subjects, but ones that nearly any task has.
_COMMON_SUBJECTS = """
about above add after agent all allow another answer app apply approach around ask assertionerror
available back bad before begin below best between big break broken bug build call case change
check clean close code come command commit complete correct could create current data day default
different down during each easy edit end error every example exception exist expect explain fail
failure fatal feature few figure file final find finish first fix follow found full function get
give go handle implement implementation improve include info issue item keep last latest leave less
line list little logic long made main make many message method miss more most move name new next
note number off old once one only open option other out over own part pass place plan point
possible problem project push put question read ready reason refactor remove repo result return
review run same second set show simple since small solution start step stop support take task test
through time traceback turn two typeerror under until up update use user using value valueerror
verify version via wait warning way without work write
修正 確認 追加 変更 削除 作成 実装 対応 実行 更新 問題 内容 説明 使用 利用 作業 表示
機能 部分 状態 理由 結果 現在 時間 処理 調査 改善 原因 失敗 ファイル コード エラー テスト
コミット レビュー チェック バグ ユーザ データ プロジェクト タスク プッシュ
"""

_WEIGHTS = dict.fromkeys(_COMMON_SUBJECTS.split(), COMMONPLACE) | dict.fromkeys(
    _CHATTER.split(), 0.0
)


def specificity(word: str, stem: str) -> float:
    """From 0 for small talk to 1 for a word that may name a subject."""
    # Undoing the stemmer on a prompt's few words is cheaper than stemming the lists.
    for form in (word, stem, f"{stem}e", f"{stem[:-1]}y" if stem.endswith("i") else stem):
        if form in _WEIGHTS:
            return _WEIGHTS[form]
    return 1.0
